#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include <weft/memory/tag.hpp>

namespace weft {

/// No pipeline ever has more frames between `begin` and `retire`.
inline constexpr std::size_t frame_slots = 8;

/// What every stage of one frame is told.
struct Frame {
  /// Counts from 0.
  std::uint64_t number = 0;

  /// Below `frame_slots`, and this frame's alone until it is retired. Stages hand each other what they need
  /// in an array of that size.
  std::size_t slot = 0;

  /// For all that must last until the GPU is done with this frame. It is `{"frame", number}`.
  MemoryTag tag;

  /// The game stage advances the simulation `steps` times by `step`. Earlier frames took `first_step` steps.
  std::uint64_t first_step = 0;
  unsigned steps = 0;
  std::chrono::duration<double> step{};

  /// With Pacing::interpolated, how far the clock is into the next step, from 0 to below 1. Otherwise 0.
  double blend = 0;
};

}  // namespace weft
