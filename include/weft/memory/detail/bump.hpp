// The untyped cursor under PageCursor and vulkan::HostCursor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <weft/base/atomic.hpp>
#include <weft/base/platform.hpp>
#include <weft/base/result.hpp>
#include <weft/memory/page_pool.hpp>
#include <weft/memory/tag.hpp>

namespace weft::detail {

struct PageBlock;

/// The offsets [begin, end) of a block, which belong to a tag until that is released.
struct Slice {
  const PageBlock* block = nullptr;
  std::byte* mapped = nullptr;  ///< Where the block starts, or null if the CPU cannot see it.
  std::size_t begin = 0;
  std::size_t end = 0;
  const Atomic<std::uint64_t>* releases = nullptr;  ///< Goes up when the tag is released.
  std::uint64_t releases_seen = 0;
};

/// Bumps through a slice of a tag's pages. Slices start small and grow, so that a thousand short jobs do
/// not take a page each, and a long one seldom takes the pool's lock.
class Bump {
 public:
  Bump(PageTable& table, MemoryTag tag) noexcept : table_{&table}, tag_{tag} {}
  Bump(const Bump&) = delete;
  Bump& operator=(const Bump&) = delete;

  /// An offset in the block of slice(), if there is room.
  WEFT_ALWAYS_INLINE std::optional<std::size_t> try_take(std::size_t size, std::size_t alignment) noexcept {
    const std::size_t mask = alignment - 1;
    const std::size_t offset = (slice_.begin + mask) & ~mask;
    // No slice is a page long. So the first two tests lose nothing, and after them no sum has wrapped around.
    // Whoever released the tag has synchronised with the cursor's owner since, so the load can be relaxed.
    if (size >= page_size || mask >= page_size || (alignment & mask) != 0 || offset + size > slice_.end ||
        slice_.releases->load(relaxed) != slice_.releases_seen) [[unlikely]] {
      return std::nullopt;
    }
    slice_.begin = offset + size;
    return offset;
  }

  /// For when try_take() has no room, as for a bad alignment. The result is just what was asked for.
  WEFT_COLD Result<Slice> take_from_pool(std::size_t size, std::size_t alignment);

  const Slice& slice() const noexcept { return slice_; }

 private:
  Slice slice_{.begin = 1};  // with no room, even for no bytes
  PageTable* table_;
  MemoryTag tag_;
  std::size_t next_slice_size_ = 4096;
};

/// `count * size`, or a size that no pool has room for.
constexpr std::size_t array_size(std::size_t count, std::size_t size) noexcept {
  return count > ~std::size_t{0} / size ? ~std::size_t{0} : count * size;
}

}  // namespace weft::detail
