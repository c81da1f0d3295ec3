#pragma once

#include <cstddef>
#include <vector>

#include <weft/ecs/detail/archetype.hpp>
#include <weft/ecs/detail/memory_block.hpp>

namespace weft::detail {

/// The memory of one world's chunks. It comes in slabs that double up to a huge page, so a small world stays
/// small. Chunks too large or too aligned for a slab come from the heap.
class ChunkPool {
 public:
  std::byte* take(const Archetype& archetype);
  void give_back(const Archetype& archetype, std::byte* chunk) noexcept;

  /// Frees the slabs of which no chunk is in use.
  void trim();

 private:
  void add_slab();

  std::vector<MemoryBlock> slabs_;
  std::vector<std::byte*> free_;  ///< It has room for every chunk, so giving one back cannot fail.
  std::size_t pooled_bytes_ = 0;
};

}  // namespace weft::detail
