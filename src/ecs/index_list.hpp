#pragma once

#include <cstdint>

#include <weft/ecs/related.hpp>

namespace weft::detail {

/// The indices of a child and its parent, or of a link's source and target.
struct IndexPair {
  std::uint32_t from;
  std::uint32_t to;
};

struct Neighbours {
  std::uint32_t previous = no_node;
  std::uint32_t next = no_node;
};

/// A doubly linked list of indices. `neighbours(index)` gives the Neighbours& that an element keeps for it.
struct IndexList {
  bool empty() const noexcept { return first == no_node; }

  void push_back(std::uint32_t index, auto neighbours) noexcept {
    neighbours(index) = {last, no_node};
    (last != no_node ? neighbours(last).next : first) = index;
    last = index;
  }

  void erase(std::uint32_t index, auto neighbours) noexcept {
    const Neighbours around = neighbours(index);
    (around.previous != no_node ? neighbours(around.previous).next : first) = around.next;
    (around.next != no_node ? neighbours(around.next).previous : last) = around.previous;
  }

  std::uint32_t first = no_node;
  std::uint32_t last = no_node;
};

}  // namespace weft::detail
