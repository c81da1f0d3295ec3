#pragma once

#include <cstdint>
#include <vector>

#include "ecs/index_list.hpp"

namespace weft::detail {

/// Parents and children, by the indices of living entities. It takes no memory until one has a parent.
class EntityHierarchy {
 public:
  std::uint32_t parent(std::uint32_t node) const noexcept {
    return node < nodes_.size() ? nodes_[node].parent : no_node;
  }

  std::uint32_t first_child(std::uint32_t node) const noexcept {
    return node < nodes_.size() ? nodes_[node].children.first : no_node;
  }

  /// `node` has a parent.
  std::uint32_t next_sibling(std::uint32_t node) const noexcept { return nodes_[node].siblings.next; }

  /// The node after `node` in a depth-first walk of what is below `root`.
  std::uint32_t next_below(std::uint32_t root, std::uint32_t node) const noexcept;

  /// Whether `node` is `root` or below it.
  bool is_within(std::uint32_t root, std::uint32_t node) const noexcept;

  /// `parent` is not within `child`.
  void attach(std::uint32_t child, std::uint32_t parent);
  void detach(std::uint32_t child) noexcept;

  /// No node from here on has a parent or a child.
  std::uint32_t extent() const noexcept { return static_cast<std::uint32_t>(nodes_.size()); }

  /// Every child with its parent: by parent, and then in the order of the children.
  std::vector<IndexPair> pairs() const;

  /// Reuses its own memory.
  void copy_from(const EntityHierarchy& other) {
    nodes_ = other.nodes_;
    ++version_;
  }

  void swap(EntityHierarchy& other) noexcept {
    nodes_.swap(other.nodes_);
    ++version_;
    ++other.version_;
  }

  /// Counts the changes.
  std::uint64_t version() const noexcept { return version_; }

 private:
  struct Node {
    std::uint32_t parent = no_node;
    IndexList children;
    Neighbours siblings;
  };

  auto siblings() noexcept {
    return [this](std::uint32_t node) -> Neighbours& { return nodes_[node].siblings; };
  }

  std::vector<Node> nodes_;
  std::uint64_t version_ = 0;
};

}  // namespace weft::detail
