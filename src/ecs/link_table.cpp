#include "ecs/link_table.hpp"

#include <algorithm>
#include <utility>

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
  edges_[index].source = no_node;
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

/// A link may come once those before it in both its lists have.
std::vector<IndexPair> LinkTable::pairs() const {
  std::vector<std::uint32_t> order;
  std::vector<int> awaited(edges_.size());
  for (const auto& [key, index] : by_pair_) {
    const Edge& edge = edges_[index];
    awaited[index] =
        (edge.outgoing.previous != no_node ? 1 : 0) + (edge.incoming.previous != no_node ? 1 : 0);
    if (awaited[index] == 0) {
      order.push_back(index);
    }
  }
  std::ranges::sort(order, {}, [this](std::uint32_t index) { return edges_[index].source; });

  std::vector<IndexPair> found;
  found.reserve(by_pair_.size());
  while (found.size() < order.size()) {
    const Edge& edge = edges_[order[found.size()]];
    found.push_back({edge.source, edge.target});
    for (const std::uint32_t next : {edge.outgoing.next, edge.incoming.next}) {
      if (next != no_node && --awaited[next] == 0) {
        order.push_back(next);
      }
    }
  }
  return found;
}

void LinkTable::assign(std::span<const Edge> edges) {
  edges_.assign(edges.begin(), edges.end());
  by_pair_.clear();
  ends_.clear();
  first_free_ = no_node;
  ++version_;
  const auto note_ends = [](IndexList& list, Neighbours around, std::uint32_t index) {
    list.first = around.previous == no_node ? index : list.first;
    list.last = around.next == no_node ? index : list.last;
  };
  for (std::uint32_t index = 0; index < edges_.size(); ++index) {
    Edge& edge = edges_[index];
    if (edge.source == no_node) {
      edge.outgoing.next = std::exchange(first_free_, index);
      continue;
    }
    by_pair_.try_emplace(key_of(edge.source, edge.target), index);
    note_ends(ends_[edge.source].outgoing, edge.outgoing, index);
    note_ends(ends_[edge.target].incoming, edge.incoming, index);
  }
}

}  // namespace weft::detail
