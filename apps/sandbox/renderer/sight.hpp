// What the game stage hands to the record stage. It lives in the frame's CPU pages, and points at nothing
// that changes.
#pragma once

#include <cstdint>
#include <span>

#include "renderer/gpu_model.hpp"
#include "view/camera.hpp"

namespace sandbox {

/// A part of a copy that has passed the frustum test.
struct SeenPart {
  const GpuBatch* batch;
  /// Those that the batch's bones count from.
  const glm::mat4* matrices;
  /// From what those matrices give, to view space.
  const glm::mat4* to_view;
  /// Parts with one key can share a draw call: it is twice the number of the batch, and one more if mirrored.
  std::uint32_t key;
  /// Of its middle, in view space.
  float depth;

  bool mirrored() const noexcept { return key % 2 != 0; }
};

struct Sight {
  View view;
  /// For each copy, in an order that is the same on any number of workers.
  std::span<const std::span<const SeenPart>> copies;
  /// Every key is below this.
  std::uint32_t key_count = 0;
};

}  // namespace sandbox
