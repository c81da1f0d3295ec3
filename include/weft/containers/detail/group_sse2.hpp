#pragma once

#include <emmintrin.h>

#include <weft/containers/detail/control.hpp>

namespace weft::detail {

/// PortableGroup, in SSE2.
class Sse2Group {
 public:
  using Mask = SlotMask<std::uint32_t, 1>;

  explicit Sse2Group(const Control* first) noexcept
      : bytes_{_mm_loadu_si128(reinterpret_cast<const __m128i*>(first))} {}

  Mask match(Control control) const noexcept {
    // A multiplication spreads the byte in fewer steps than SSE2's shuffles do.
    const auto four = static_cast<int>(static_cast<std::uint32_t>(control) * 0x01010101U);
    return Mask{top_bits(_mm_cmpeq_epi8(bytes_, _mm_set1_epi32(four)))};
  }

  Mask match_free() const noexcept { return Mask{full_bits() ^ 0xffffU}; }
  Mask match_full() const noexcept { return Mask{full_bits()}; }

 private:
  static std::uint32_t top_bits(__m128i bytes) noexcept {
    return static_cast<std::uint32_t>(_mm_movemask_epi8(bytes));
  }

  /// Adding 126 with saturation sets the top bit of every tag, and of nothing else.
  std::uint32_t full_bits() const noexcept { return top_bits(_mm_adds_epu8(bytes_, _mm_set1_epi8(126))); }

  __m128i bytes_;
};

}  // namespace weft::detail
