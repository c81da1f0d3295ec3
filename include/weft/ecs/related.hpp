#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>

#include <weft/ecs/entity.hpp>

namespace weft {

namespace detail {

class LinkTable;
class Relations;

inline constexpr std::uint32_t no_node = std::numeric_limits<std::uint32_t>::max();

enum class Walk : std::uint8_t { children, ancestors, descendants, targets, sources };

}  // namespace detail

/// The kind of a link whose kind is not given. Any type can stand for a kind.
struct Link {};

/// A forward range of the entities that are related to one. It reads the world as it goes, without recursion,
/// so changing a relation or destroying a related entity meanwhile is a broken contract.
class Related {
 public:
  class Iterator {
   public:
    // NOLINTBEGIN(readability-identifier-naming): the standard's names
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;
    using value_type = Entity;
    using difference_type = std::ptrdiff_t;
    using reference = Entity;
    using pointer = void;
    // NOLINTEND(readability-identifier-naming)

    Entity operator*() const noexcept;
    Iterator& operator++() noexcept;

    Iterator operator++(int) noexcept {
      const Iterator before = *this;
      ++*this;
      return before;
    }

    bool operator==(const Iterator& other) const noexcept { return node_ == other.node_; }

   private:
    friend class detail::Relations;

    std::uint64_t version() const noexcept;
    void check_unchanged() const noexcept;

    const detail::Relations* relations_ = nullptr;
    const detail::LinkTable* links_ = nullptr;
    std::uint64_t version_ = 0;
    std::uint32_t origin_ = detail::no_node;
    std::uint32_t node_ = detail::no_node;  ///< An entity's index, or a link's.
    detail::Walk walk_ = detail::Walk::children;
  };

  Related() noexcept = default;

  Iterator begin() const noexcept { return first_; }
  static Iterator end() noexcept { return {}; }
  bool empty() const noexcept { return first_ == end(); }

 private:
  friend class detail::Relations;

  explicit Related(Iterator first) noexcept : first_{first} {}

  Iterator first_;
};

}  // namespace weft
