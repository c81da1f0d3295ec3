// The byte that a flat table keeps for each slot, and what a group of them answers with.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace weft::detail {

/// A full slot's byte is a tag from 0 to 127, taken from its hash. A free slot's has the top bit set.
enum class Control : std::uint8_t {
  empty = 0x80,
  tombstone = 0xff,  ///< Free, in a group that a probe may have passed while it was full.
};

/// Seven bits cannot reach the top one, so no hash gives a tag that reads as free.
constexpr Control tag_of(std::uint64_t mixed_hash) noexcept {
  return static_cast<Control>(mixed_hash >> 57U);
}
constexpr bool is_full(Control control) noexcept { return control < Control::empty; }

/// Slots are examined this many at a time. It is the same on every processor, and so is the order of
/// elements.
inline constexpr std::size_t group_width = 16;

/// Some of a group's slots. Each has `BitsEach` bits of the word, of which at most one is set.
template <class Word, unsigned BitsEach>
class SlotMask {
 public:
  constexpr explicit SlotMask(Word bits) noexcept : bits_{bits} {}

  constexpr bool any() const noexcept { return bits_ != 0; }
  constexpr std::size_t first() const noexcept {
    return static_cast<unsigned>(std::countr_zero(bits_)) / BitsEach;
  }
  constexpr void drop_first() noexcept { bits_ &= bits_ - 1; }

 private:
  Word bits_;
};

}  // namespace weft::detail
