#pragma once

#include <iterator>
#include <type_traits>

#include <weft/base/check.hpp>
#include <weft/containers/detail/control.hpp>

namespace weft::detail {

/// Walks the full slots of a flat table. It remembers nothing about the others, so they may be erased
/// meanwhile.
template <class Value, class Group>
class FlatIterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using reference = Value&;
  using pointer = Value*;

  FlatIterator() = default;

  template <class Mutable>
    requires std::is_same_v<const Mutable, Value>
  FlatIterator(const FlatIterator<Mutable, Group>& other) noexcept
      : control_{other.control_}, slot_{other.slot_} {}

  Value& operator*() const noexcept { return *operator->(); }

  Value* operator->() const noexcept {
    if constexpr (checked_build) {
      check(at_element(), "an iterator of a FlatMap or FlatSet must be at an element to be read");
    }
    return slot_;
  }

  FlatIterator& operator++() noexcept {
    advance(1);
    skip_free();
    return *this;
  }

  FlatIterator operator++(int) noexcept {
    const FlatIterator before = *this;
    ++*this;
    return before;
  }

  friend bool operator==(const FlatIterator& a, const FlatIterator& b) noexcept { return a.slot_ == b.slot_; }

 private:
  template <class, class>
  friend class FlatIterator;
  template <class, class>
  friend class FlatSlots;

  FlatIterator(Control* control, Value* slot) noexcept : control_{control}, slot_{slot} {}

  /// An iterator that walked to the end stands on the closing group, and is not told from an element here.
  bool at_element() const noexcept { return control_ != nullptr && is_full(*control_); }

  void advance(std::size_t slots) noexcept {
    control_ += slots;
    slot_ += slots;
  }

  /// Stops at the table's closing group, whose bytes read as full.
  void skip_free() noexcept {
    auto full = Group{control_}.match_full();
    while (!full.any()) {
      advance(group_width);
      full = Group{control_}.match_full();
    }
    advance(full.first());
  }

  Control* control_ = nullptr;
  Value* slot_ = nullptr;
};

}  // namespace weft::detail
