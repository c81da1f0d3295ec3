#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace weft {

/// Names a node of one SceneGraph, to look it up in a SceneView. It gives no way to change the node, and
/// never comes to name a later one, except that restoring a Level rewinds the ids too. The default is null,
/// and tests as false.
struct NodeId {
  /// Small and dense, so it can index an array of the reader's own. A later node may reuse it.
  std::uint32_t index = 0;
  /// Tells apart the nodes that have had this index.
  std::uint32_t generation = 0;

  explicit operator bool() const noexcept { return generation != 0; }
  friend auto operator<=>(const NodeId&, const NodeId&) = default;
};

}  // namespace weft

template <>
struct std::hash<weft::NodeId> {
  std::size_t operator()(weft::NodeId id) const noexcept {
    return std::hash<std::uint64_t>{}(std::uint64_t{id.generation} << 32U | id.index);
  }
};
