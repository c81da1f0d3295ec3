#pragma once

#include <compare>
#include <iterator>
#include <memory>
#include <type_traits>

namespace weft::detail {

/// A random-access iterator for a container that has only `[]`. Growth does not invalidate it.
template <class Container, class Value>
class IndexIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using reference = Value&;
  using pointer = Value*;

  IndexIterator() = default;
  IndexIterator(Container* container, std::size_t index) noexcept : container_{container}, index_{index} {}

  operator IndexIterator<const Container, const Value>() const noexcept
    requires(!std::is_const_v<Value>)
  {
    return {container_, index_};
  }

  Value& operator*() const noexcept { return (*container_)[index_]; }
  Value* operator->() const noexcept { return std::addressof(**this); }
  Value& operator[](difference_type offset) const noexcept { return *(*this + offset); }

  IndexIterator& operator+=(difference_type offset) noexcept {
    index_ += static_cast<std::size_t>(offset);
    return *this;
  }

  IndexIterator& operator-=(difference_type offset) noexcept { return *this += -offset; }
  IndexIterator& operator++() noexcept { return *this += 1; }
  IndexIterator& operator--() noexcept { return *this -= 1; }
  IndexIterator operator++(int) noexcept { return {container_, index_++}; }
  IndexIterator operator--(int) noexcept { return {container_, index_--}; }

  friend IndexIterator operator+(IndexIterator position, difference_type offset) noexcept {
    return position += offset;
  }
  friend IndexIterator operator+(difference_type offset, IndexIterator position) noexcept {
    return position += offset;
  }
  friend IndexIterator operator-(IndexIterator position, difference_type offset) noexcept {
    return position -= offset;
  }
  friend difference_type operator-(IndexIterator a, IndexIterator b) noexcept {
    return static_cast<difference_type>(a.index_ - b.index_);
  }
  friend bool operator==(IndexIterator a, IndexIterator b) noexcept { return a.index_ == b.index_; }
  friend std::strong_ordering operator<=>(IndexIterator a, IndexIterator b) noexcept {
    return a.index_ <=> b.index_;
  }

 private:
  Container* container_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace weft::detail
