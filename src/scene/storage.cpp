#include "scene/storage.hpp"

#include <new>

#include <weft/base/check.hpp>
#include <weft/base/platform.hpp>

#include "base/os_pages.hpp"

namespace weft::detail {
namespace {

std::size_t in_whole_pages(std::size_t size) noexcept {
  return (size + os::huge_page_size - 1) / os::huge_page_size * os::huge_page_size;
}

}  // namespace

std::byte* allocate_bytes(std::size_t size) {
  if (size < os::huge_page_size) {
    return static_cast<std::byte*>(operator new(size, std::align_val_t{cache_line}));
  }
  std::byte* pages = os::map_pages(in_whole_pages(size));
#if WEFT_EXCEPTIONS
  if (!pages) {
    throw std::bad_alloc{};
  }
#endif
  check(pages != nullptr, "a scene graph must fit in memory");
  return pages;
}

void free_bytes(std::byte* bytes, std::size_t size) noexcept {
  if (size < os::huge_page_size) {
    operator delete(bytes, std::align_val_t{cache_line});
  } else {
    os::unmap_pages(bytes, in_whole_pages(size));
  }
}

std::byte* Slabs::take(std::size_t size) {
  if (unused_.size() < size) {
    const std::size_t slab = slabs_.size() < singles ? size : os::huge_page_size;
    unused_ = {slabs_.emplace_back(allocate_owned(slab)).get(), slab};
  }
  return std::exchange(unused_, unused_.subspan(size)).data();
}

void Slabs::keep_singles() noexcept {
  slabs_.resize(std::min(slabs_.size(), singles));
  unused_ = {};
}

}  // namespace weft::detail
