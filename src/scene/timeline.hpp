// A compiled clip. Channels with the same key times share one search for the current key, and those that
// also agree in path and interpolation are sampled four at once, a channel in each lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/scene/animation.hpp>

#include "scene/float4.hpp"

namespace weft::detail {

inline constexpr std::size_t bundle_width = 4;

/// One value of each of four channels.
struct Bundle {
  Float4 x, y, z, w;
};

/// Channels that agree in key times, path and interpolation.
struct Track {
  AnimationPath path = AnimationPath::position;
  Interpolation interpolation = Interpolation::linear;
  /// The target of each channel.
  std::vector<std::uint32_t> nodes;
  /// The first value of every channel, then the second, and so on, so that a sample reads one stretch.
  /// Linear rotations have unit length, and each has the sign that puts it nearer to the one before.
  std::vector<Bundle> values;
  /// For linear rotations, laid out like `values`: the angle to the next key, between 0 and pi/2.
  std::vector<Float4> angles;

  std::size_t bundles() const noexcept { return (nodes.size() + bundle_width - 1) / bundle_width; }
};

constexpr unsigned bit_of(AnimationPath path) noexcept { return 1U << static_cast<unsigned>(path); }

/// A node that a clip drives.
struct Target {
  std::uint32_t node = 0;
  /// Of bit_of().
  unsigned paths = 0;
};

struct Timeline {
  std::vector<float> times;
  std::vector<Track> tracks;
};

}  // namespace weft::detail
