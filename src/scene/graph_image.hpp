#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/graph_core.hpp"

namespace weft::detail {

/// A copy of all that can be observed of a graph: poses, world matrices, the edits that wait for an update,
/// the order of the rows and the ids still to be given out. It keeps its room from one take to the next.
///
/// Handles are not copied. The caller names the nodes whose handles it will make again, and the others are
/// *loose*: after a restore each goes on with the handle that it had, if that still exists.
/// The caller has the graph to itself.
class GraphImage {
 public:
  /// `claimed` are living nodes, each named once.
  void take(const GraphCore& core, std::span<const NodeIndex> claimed);

  /// Counts as an update that changed every matrix. The caller has dropped its own handles, and any other
  /// that is not to a loose node becomes a stray. Returns the loose nodes that are left with no handle.
  std::vector<NodeId> restore(GraphCore& core) const;

 private:
  /// Keeps its room, and never fills it.
  class Bytes {
   public:
    std::byte* make_room(std::size_t size);
    const std::byte* data() const noexcept { return bytes_.get(); }

   private:
    OwnedBytes bytes_;
  };

  struct RowHeader {
    /// Where the row was, which is where the copied nodes point. It is only compared.
    std::uintptr_t address;
    std::uint32_t size;
  };

  struct Newborn {
    NodeIndex index;
    Pose pose;
  };

  void take_nodes(const NodeTable& nodes);
  void take_rows(const Rows& rows);
  void take_edits(const Hierarchy& hierarchy);
  void find_loose(const Hierarchy& hierarchy, std::span<const NodeIndex> claimed);

  void restore_nodes(NodeTable& nodes) const;
  void restore_rows(GraphCore& core) const;
  void restore_edits(GraphCore& core) const;

  Bytes nodes_;
  NodeIndex first_free_ = null_node;
  NodeIndex first_unused_ = 0;

  std::vector<RowHeader> rows_;
  Bytes values_;

  std::size_t size_ = 0;
  std::vector<Hierarchy::Edit> edits_;
  std::vector<Newborn> newborns_;

  std::vector<NodeId> loose_;  // in order
  std::vector<bool> is_claimed_;
};

}  // namespace weft::detail
