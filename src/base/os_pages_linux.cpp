#include "base/os_pages.hpp"

#include <sys/mman.h>

#include <cstdint>

namespace weft::detail::os {

std::byte* map_pages(std::size_t size) noexcept {
  // mmap aligns to small pages only, so this maps more than it needs and trims both ends.
  void* mapped =
      mmap(nullptr, size + huge_page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    return nullptr;
  }
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(mapped) % huge_page_size;
  std::byte* pages = static_cast<std::byte*>(mapped) + before;
  if (before != 0) {
    munmap(mapped, before);
  }
  munmap(pages + size, huge_page_size - before);
  madvise(pages, size, MADV_HUGEPAGE);  // fails on a kernel without them, which costs only speed
  return pages;
}

void prefer_huge_pages(std::byte* memory, std::size_t size) noexcept {
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(memory) % huge_page_size;
  if (size >= before + huge_page_size) {
    madvise(memory + before, (size - before) / huge_page_size * huge_page_size, MADV_HUGEPAGE);
  }
}

void unmap_pages(std::byte* pages, std::size_t size) noexcept { munmap(pages, size); }

}  // namespace weft::detail::os
