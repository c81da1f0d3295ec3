// The untyped cursor under PageCursor and vulkan::HostCursor.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/base/atomic.hpp>
#include <weft/base/check.hpp>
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

/// Bumps through a slice of a tag's pages. Slices start small and double, so that a thousand short jobs do
/// not take a page each, and a long one seldom takes the pool's lock.
class Bump {
 public:
  static constexpr std::size_t no_room = ~std::size_t{0};

  Bump(PageTable& table, MemoryTag tag) noexcept : table_{&table}, tag_{tag} {}
  Bump(const Bump&) = delete;
  Bump& operator=(const Bump&) = delete;

  /// An offset in the block of slice(), or `no_room`.
  WEFT_ALWAYS_INLINE std::size_t try_take(std::size_t size, std::size_t alignment) noexcept {
    check(alignment != 0 && (alignment & (alignment - 1)) == 0, "an alignment must be a power of two");
    const std::size_t offset = (slice_.begin + alignment - 1) & ~(alignment - 1);
    // Whoever released the tag has synchronised with the cursor's owner since, so the load can be relaxed.
    if (alignment > page_size || offset >= slice_.end || size > slice_.end - offset ||
        slice_.releases->load(relaxed) != slice_.releases_seen) [[unlikely]] {
      return no_room;
    }
    slice_.begin = offset + size;
    return offset;
  }

  /// For when try_take() has no room. The result is exactly what was asked for.
  WEFT_COLD Result<Slice> take_from_pool(std::size_t size, std::size_t alignment);

  const Slice& slice() const noexcept { return slice_; }

 private:
  Slice slice_;
  PageTable* table_;
  MemoryTag tag_;
  std::size_t next_slice_size_ = 4096;
};

/// `count * size`, or a size that no pool has room for.
constexpr std::size_t array_size(std::size_t count, std::size_t size) noexcept {
  return count > ~std::size_t{0} / size ? ~std::size_t{0} : count * size;
}

}  // namespace weft::detail
