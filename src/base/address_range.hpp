#pragma once

#include <cstdint>

namespace weft::detail {

/// Where an executable or a shared library lies in memory.
struct AddressRange {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  bool contains(std::uintptr_t address) const noexcept { return address >= begin && address < end; }
  bool contains(const void* address) const noexcept {
    return contains(reinterpret_cast<std::uintptr_t>(address));
  }
};

}  // namespace weft::detail
