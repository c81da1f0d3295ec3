#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>

#include <weft/memory.hpp>

#include "crowd.hpp"
#include "renderer/sight.hpp"

namespace sandbox {

/// The game stage's half of the renderer: it knows how each model looks, aims the camera, and culls.
class Scenery {
 public:
  explicit Scenery(Gpu& gpu);

  /// Every model must be added before a copy of it is captured.
  void add(std::unique_ptr<GpuModel> model);

  /// From now on the camera shows `count` copies, from `first` on.
  void focus(std::size_t first, std::size_t count) noexcept;

  /// Culls in parallel, and copies the matrices of what is left into `pages`.
  Sight capture(std::span<const Drawable> copies, const Orbit& orbit, Size size, weft::CpuPages& pages,
                weft::MemoryTag tag);

 private:
  struct Entry {
    std::unique_ptr<GpuModel> model;
    std::uint32_t first_key;
  };
  class Culler;

  void follow(const Drawable& copy, weft::PageCursor& cursor);
  void take_in(std::span<const Drawable> crowd);

  Model ground_;
  std::unordered_map<const Model*, Entry> entries_;
  std::uint32_t key_count_ = 0;

  std::size_t first_in_focus_ = 0;
  std::size_t count_in_focus_ = 0;
  /// Its box only grows, so that the camera does not pump with the animation.
  Subject subject_;
};

}  // namespace sandbox
