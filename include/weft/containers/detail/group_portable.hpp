#pragma once

#include <cstring>

#include <weft/containers/detail/control.hpp>

namespace weft::detail {

/// Sixteen control bytes from any address, compared at once in two plain words. Every answer is exact.
class PortableGroup {
  static_assert(std::endian::native == std::endian::little, "the first slot must be a word's lowest byte");

 public:
  using Mask = SlotMask<std::uint32_t, 1>;

  explicit PortableGroup(const Control* first) noexcept : low_{load(first)}, high_{load(first + 8)} {}

  Mask match(Control control) const noexcept {
    const std::uint64_t wanted = static_cast<std::uint64_t>(control) * bottoms;
    return top_bits(mark_zeros(low_ ^ wanted), mark_zeros(high_ ^ wanted));
  }

  Mask match_free() const noexcept { return top_bits(mark_free(low_), mark_free(high_)); }
  Mask match_full() const noexcept { return top_bits(~mark_free(low_), ~mark_free(high_)); }

 private:
  static constexpr std::uint64_t bottoms = 0x0101'0101'0101'0101U;
  static constexpr std::uint64_t tops = 0x8080'8080'8080'8080U;

  static std::uint64_t load(const Control* first) noexcept {
    std::uint64_t word = 0;
    std::memcpy(&word, first, sizeof word);
    return word;
  }

  /// Sets the top bit of the bytes that are zero, and of no other: the sum never carries out of a byte.
  static std::uint64_t mark_zeros(std::uint64_t word) noexcept { return ~(((word & ~tops) + ~tops) | word); }

  static std::uint64_t mark_free(std::uint64_t word) noexcept { return mark_zeros(word & ~bottoms); }

  static Mask top_bits(std::uint64_t low, std::uint64_t high) noexcept {
    // The product lines the eight top bits up in its highest byte.
    const auto gather = [](std::uint64_t word) { return (word & tops) * 0x0002'0408'1020'4081U >> 56U; };
    return Mask{static_cast<std::uint32_t>(gather(low) | gather(high) << 8U)};
  }

  std::uint64_t low_;
  std::uint64_t high_;
};

}  // namespace weft::detail
