// The byte that a flat table keeps for each slot, and what a group of them answers with.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace weft::detail {

/// A full slot's byte is a tag, taken from its hash. All 254 other values are tags, where a Swiss table
/// usually has 128: that halves the keys that a search compares in vain, each of which is a cache miss in a
/// large table.
enum class Control : std::uint8_t {
  empty,
  tombstone,  ///< Free, in a group that a probe may have passed while it was full.
  first_tag,
};

/// No hash gives a tag that reads as free.
constexpr Control tag_of(std::uint64_t mixed_hash) noexcept {
  return static_cast<Control>(std::max(mixed_hash >> 56U, static_cast<std::uint64_t>(Control::first_tag)));
}

constexpr bool is_full(Control control) noexcept { return control >= Control::first_tag; }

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
