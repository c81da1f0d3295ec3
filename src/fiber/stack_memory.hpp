// Guarded stack memory from the operating system.
#pragma once

#include <cstddef>

#include <weft/base/result.hpp>

namespace weft::detail::os {

/// Wider than a page, so that a frame with a large array in it does not step over the guard.
inline constexpr std::size_t stack_guard_size = std::size_t{64} << 10U;

/// Reserves `size` bytes, committed as touched, with a guard below. Returns the lowest usable byte, or an
/// error that names the limit that was met and how to raise it. `size` is a multiple of the guard's.
Result<std::byte*> map_stack(std::size_t size);

/// False if the system refused, which it does when the hole would take one mapping more than it allows.
[[nodiscard]] bool unmap_stack(std::byte* low, std::size_t size) noexcept;

/// Gives back the memory of whole pages, which stay usable.
void decommit(std::byte* low, std::size_t size) noexcept;

/// The lowest page of the range that holds memory, or the range's end.
std::byte* lowest_committed(std::byte* low, std::size_t size);

}  // namespace weft::detail::os
