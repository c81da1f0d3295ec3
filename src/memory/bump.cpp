#include <weft/memory/detail/bump.hpp>

#include <algorithm>
#include <bit>

#include <weft/base/check.hpp>

#include "memory/page_table.hpp"

namespace weft::detail {
namespace {

constexpr std::size_t largest_slice = std::size_t{256} << 10U;

}  // namespace

Result<Slice> Bump::take_from_pool(std::size_t size, std::size_t alignment) {
  check(std::has_single_bit(alignment), "an alignment must be a power of two");
  // What would take most of a slice gets one of its own, and the present one stays in use.
  if (std::max(size, alignment) > largest_slice / 4) {
    return table_->take(tag_, {.size = size, .alignment = std::max(alignment, cache_line)});
  }
  while (next_slice_size_ < size) {
    next_slice_size_ *= 2;
  }
  // Two jobs never share a cache line.
  Result<Slice> taken = table_->take(
      tag_, {.size = size, .alignment = std::max(alignment, cache_line), .wanted = next_slice_size_});
  if (taken) {
    next_slice_size_ = std::min(4 * next_slice_size_, largest_slice);
    slice_ = *taken;
    slice_.begin += size;
    taken->end = slice_.begin;
  }
  return taken;
}

}  // namespace weft::detail
