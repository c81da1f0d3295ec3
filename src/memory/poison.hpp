// Tells AddressSanitizer which bytes of a block nobody owns.
#pragma once

#include <cstddef>

#include <weft/base/platform.hpp>

#include "memory/page_source.hpp"

#if WEFT_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace weft::detail {

inline void poison([[maybe_unused]] const PageBlock& block, [[maybe_unused]] std::size_t begin,
                   [[maybe_unused]] std::size_t end) noexcept {
#if WEFT_ASAN
  if (block.mapped != nullptr) {
    __asan_poison_memory_region(block.mapped + begin, end - begin);
  }
#endif
}

inline void unpoison([[maybe_unused]] const PageBlock& block, [[maybe_unused]] std::size_t begin,
                     [[maybe_unused]] std::size_t end) noexcept {
#if WEFT_ASAN
  if (block.mapped != nullptr) {
    __asan_unpoison_memory_region(block.mapped + begin, end - begin);
  }
#endif
}

}  // namespace weft::detail
