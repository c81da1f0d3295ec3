#include "ecs/link_table.hpp"

#include <weft/base/check.hpp>

namespace weft::detail {

LinkTable::Ends LinkTable::ends_of(std::uint32_t node) const noexcept {
  const auto found = ends_.find(node);
  return found != ends_.end() ? found->second : Ends{};
}

bool LinkTable::add(std::uint32_t source, std::uint32_t target) {
  if (contains(source, target)) {
    return false;
  }
  // Whatever can fail comes first.
  if (first_free_ == no_node) {
    check(edges_.size() < no_node, "a world holds fewer than 2^32 links of a kind");
    edges_.emplace_back();
    first_free_ = static_cast<std::uint32_t>(edges_.size() - 1);
  }
  ends_.try_emplace(source);
  ends_.try_emplace(target);
  const std::uint32_t index = first_free_;
  by_pair_.try_emplace(key_of(source, target), index);

  first_free_ = edges_[index].outgoing.next;
  edges_[index].source = source;
  edges_[index].target = target;
  ends_.find(source)->second.outgoing.push_back(index, list(&Edge::outgoing));
  ends_.find(target)->second.incoming.push_back(index, list(&Edge::incoming));
  ++version_;
  return true;
}

bool LinkTable::remove(std::uint32_t source, std::uint32_t target) noexcept {
  const auto found = by_pair_.find(key_of(source, target));
  if (found == by_pair_.end()) {
    return false;
  }
  const std::uint32_t index = found->second;
  by_pair_.erase(found);
  ends_.find(source)->second.outgoing.erase(index, list(&Edge::outgoing));
  ends_.find(target)->second.incoming.erase(index, list(&Edge::incoming));
  edges_[index].outgoing.next = first_free_;
  first_free_ = index;
  ++version_;
  return true;
}

void LinkTable::remove_all_of(std::uint32_t node) noexcept {
  const auto found = ends_.find(node);
  if (found == ends_.end()) {
    return;
  }
  const Ends& ends = found->second;
  while (!ends.outgoing.empty()) {
    remove(node, edges_[ends.outgoing.first].target);
  }
  while (!ends.incoming.empty()) {
    remove(edges_[ends.incoming.first].source, node);
  }
  ends_.erase(found);
}

}  // namespace weft::detail
