#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <weft/scene/node_storage.hpp>

namespace weft::detail {

/// Who is whose parent. Edits take effect here at once, and leave the nodes that they touch *unsettled*:
/// their values are still in the old row until update() moves them.
///
/// The caller holds the structure lock, or is update(). No operation recurses.
class Hierarchy {
 public:
  /// A new, unsettled root. Its address is fixed until it has been dropped and settled.
  Node& create();
  /// Takes `node` out of the tree and makes roots of its children.
  void drop(Node& node);
  /// `parent` is null for a root, and is not in the subtree of `node`.
  void set_parent(Node& node, Node* parent);

  /// Whether `node` is `root` or a descendant of it. Takes time in proportion to the depth of `node` or
  /// the size of the subtree, whichever is less: no order of joining trees is quadratic.
  bool subtree_contains(const Node& root, const Node& node) const noexcept;

  /// The nodes that were dropped or may need another row, descendants included, each once.
  std::span<const NodeId> gather_unsettled();
  /// Notes that all of those have been dealt with, and frees the dropped ones for reuse.
  void mark_settled();

  Node& operator[](NodeId id) const noexcept { return (*pages_[id / page_size])[id % page_size]; }
  std::size_t size() const noexcept { return size_; }

  template <class Visit>
  void for_each_child(const Node& parent, Visit visit) const {
    for (NodeId id = parent.first_child; id != no_node;) {
      Node& child = (*this)[id];
      id = child.next_sibling;  // read first, so that `visit` may unlink the child
      visit(child);
    }
  }

 private:
  static constexpr std::size_t page_size = 512;
  struct alignas(cache_line) Page : std::array<Node, page_size> {};

  NodeId allocate();
  void unlink(Node& node) const noexcept;
  void unsettle(Node& node);
  NodeId next_in_subtree(const Node& root, NodeId id) const noexcept;

  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<NodeId> unsettled_;
  NodeId first_free_ = no_node;  // a list through next_sibling
  NodeId first_unused_ = 0;
  std::size_t size_ = 0;
};

/// Empties a list that is refilled every frame. It keeps the room that a frame needs, but not the room
/// that loading a level took.
template <class T>
void clear_scratch(std::vector<T>& list) noexcept {
  constexpr std::size_t kept = std::size_t{1} << 15;
  list.clear();
  if (list.capacity() > kept) {
    list = std::vector<T>{};
  }
}

}  // namespace weft::detail
