// Copies a trivially copyable value a word at a time, each word atomically, so that a copy out may overlap a
// copy in without a data race. The result may then be torn, which the reader must find out some other way.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include <weft/base/atomic.hpp>

namespace weft::detail {

/// The words of a T. It must lie at a multiple of their size, as any does in an array from operator new.
template <class T>
class SharedWords {
  static constexpr std::size_t bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
  using Narrow = std::conditional_t<bytes % 2 == 0, std::uint16_t, std::uint8_t>;
  using Wide = std::conditional_t<bytes % 8 == 0, std::uint64_t, std::uint32_t>;
  using Word = std::conditional_t<bytes % 4 == 0, Wide, Narrow>;
  static_assert(sizeof(Atomic<Word>) == sizeof(Word) && Atomic<Word>::is_always_lock_free);

 public:
  /// A T that may be torn, and so is not one yet.
  using Copy = std::array<Word, bytes / sizeof(Word)>;

  explicit SharedWords(T* place) noexcept : words_{reinterpret_cast<Atomic<Word>*>(place)} {}

  void store(const T& value) const noexcept {
    const auto copy = std::bit_cast<Copy>(value);
    for (std::size_t index = 0; index < copy.size(); ++index) {
      words_[index].store(copy[index], release);  // pairs with load()
    }
  }

  /// Whoever sees a word of a store() also sees all that its caller did before it.
  Copy load() const noexcept {
    Copy copy;
    for (std::size_t index = 0; index < copy.size(); ++index) {
      copy[index] = words_[index].load(acquire);  // pairs with store()
    }
    return copy;
  }

 private:
  Atomic<Word>* words_;
};

}  // namespace weft::detail
