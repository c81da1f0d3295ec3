#include <weft/ecs/detail/memory_block.hpp>

#include <new>

#include <weft/base/check.hpp>

#include "base/os_pages.hpp"

namespace weft::detail {

MemoryBlock allocate_block(std::size_t size) {
  if (size < os::huge_page_size) {
    return {static_cast<std::byte*>(::operator new(size, std::align_val_t{block_alignment})), {size}};
  }
  std::byte* pages = os::map_pages(size);
  check(pages != nullptr, "the system has no more memory for entities");
  return {pages, {size}};
}

void FreeBlock::operator()(std::byte* block) const noexcept {
  if (size < os::huge_page_size) {
    ::operator delete(block, std::align_val_t{block_alignment});
  } else {
    os::unmap_pages(block, size);
  }
}

}  // namespace weft::detail
