#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/containers/flat_map.hpp>

#include "ecs/index_list.hpp"

namespace weft::detail {

/// The links of one kind, by the indices of living entities. Each link is in two lists, its source's and its
/// target's, so adding or removing one takes constant time however many they have.
class LinkTable {
 public:
  struct Edge {
    std::uint32_t source = no_node;  ///< `no_node` in a free edge.
    std::uint32_t target = no_node;
    Neighbours outgoing;  ///< In a free edge, `next` is the next free one.
    Neighbours incoming;
  };

  struct Ends {
    IndexList outgoing;
    IndexList incoming;
  };

  bool contains(std::uint32_t source, std::uint32_t target) const noexcept {
    return by_pair_.contains(key_of(source, target));
  }

  Ends ends_of(std::uint32_t node) const noexcept;
  const Edge& edge(std::uint32_t index) const noexcept { return edges_[index]; }

  // These two return whether they changed anything.
  bool add(std::uint32_t source, std::uint32_t target);
  bool remove(std::uint32_t source, std::uint32_t target) noexcept;

  void remove_all_of(std::uint32_t node) noexcept;

  bool empty() const noexcept { return by_pair_.empty(); }

  /// In an order in which adding them gives the same lists, and which depends on those lists alone.
  std::vector<IndexPair> pairs() const;

  /// All that assign() needs to make an equal table.
  std::span<const Edge> edges() const noexcept { return edges_; }
  /// Reuses its own memory.
  void assign(std::span<const Edge> edges);

  /// Counts the changes.
  std::uint64_t version() const noexcept { return version_; }

 private:
  static std::uint64_t key_of(std::uint32_t source, std::uint32_t target) noexcept {
    return std::uint64_t{source} << 32U | target;
  }

  auto list(Neighbours Edge::* which) noexcept {
    return [this, which](std::uint32_t index) -> Neighbours& { return edges_[index].*which; };
  }

  std::vector<Edge> edges_;
  std::uint32_t first_free_ = no_node;
  FlatMap<std::uint64_t, std::uint32_t> by_pair_;
  FlatMap<std::uint32_t, Ends> ends_;
  std::uint64_t version_ = 0;
};

}  // namespace weft::detail
