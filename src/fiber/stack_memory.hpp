// Guarded stack memory from the operating system.
#pragma once

#include <cstddef>

namespace weft::detail::os {

/// Wider than a page, so that a frame with a large array in it does not step over the guard.
inline constexpr std::size_t stack_guard_size = std::size_t{64} << 10U;

/// Reserves `size` bytes, a multiple of the guard's, committed as touched and with a guard below.
/// Returns the lowest usable byte, or null if the system refused.
std::byte* map_stack(std::size_t size) noexcept;

/// Names the limit that made map_stack() fail, and how to raise it. It allocates nothing, as that may fail
/// too.
const char* explain_refusal() noexcept;

/// False if the system refused, which it does when the hole would take one mapping more than it allows.
[[nodiscard]] bool unmap_stack(std::byte* low, std::size_t size) noexcept;

/// Gives back the memory of whole pages, which stay usable.
void decommit(std::byte* low, std::size_t size) noexcept;

/// The lowest page of the range that holds memory, or the range's end.
std::byte* lowest_committed(std::byte* low, std::size_t size);

}  // namespace weft::detail::os
