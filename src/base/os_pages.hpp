// Large blocks of memory, straight from the operating system.
#pragma once

#include <cstddef>

namespace weft::detail::os {

inline constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

/// Zeroed memory, aligned to `huge_page_size` and backed by huge pages where the system offers them.
/// `size` is a multiple of `huge_page_size`. Null if the system refuses.
std::byte* map_pages(std::size_t size) noexcept;

/// Asks for huge pages under whatever part of a large allocation they fit in, which saves most of its faults.
void prefer_huge_pages(std::byte* memory, std::size_t size) noexcept;

/// Takes exactly what one call of map_pages() gave.
void unmap_pages(std::byte* pages, std::size_t size) noexcept;

}  // namespace weft::detail::os
