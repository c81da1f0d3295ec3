#include "scene/node_table.hpp"

#include <memory>

#include <weft/base/check.hpp>

namespace weft::detail {

Node& NodeTable::allocate() {
  NodeIndex index = first_free_;
  if (index != null_node) {
    first_free_ = (*this)[index].next_sibling;
  } else {
    check(first_unused_ != null_node, "a scene graph holds fewer than 2^30 nodes");
    if (first_unused_ == pages_.size() * page_size) {
      add_page();
    }
    index = first_unused_++;
  }
  Node& node = *std::construct_at(&(*this)[index]);
  node.index = index;
  return node;
}

void NodeTable::add_page() {
  pages_.push(std::construct_at(reinterpret_cast<Page*>(slabs_.take(sizeof(Page)))));
}

void NodeTable::free(Node& node) noexcept {
  std::uint32_t& count = generation(node.index);
  count = (count | 1U) + 1;
  if (count != 0) {  // an index whose generations have run out is never used again
    node.next_sibling = std::exchange(first_free_, node.index);
  }
}

}  // namespace weft::detail
