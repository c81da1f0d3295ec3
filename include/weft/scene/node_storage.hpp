// Where a scene graph keeps its nodes. None of this is public: it is here so that Transform's reads and
// writes can be inline.
#pragma once

#include <cstdint>
#include <vector>

#include <glm/mat4x4.hpp>

#include <weft/base/atomic.hpp>
#include <weft/base/check.hpp>
#include <weft/base/platform.hpp>
#include <weft/scene/pose.hpp>

namespace weft::detail {

using NodeId = std::uint32_t;
inline constexpr unsigned node_id_bits = 30;
inline constexpr NodeId no_node = (NodeId{1} << node_id_bits) - 1;

/// Whether a graph is inside update().
struct GraphPhase {
  Atomic<bool> updating{false};

  void check_between_updates() const noexcept {
    // Pairs with nothing: a correct program is already ordered against update() by its own waits.
    check(!updating.load(relaxed), "a scene graph and its nodes may not be used during its update()");
  }
};

/// One cache line, so that fetching a parent's matrix is one miss at most.
struct alignas(cache_line) WorldMatrix {
  glm::mat4 value{1};
};

/// The nodes of one depth, packed. Every array is indexed by slot, and only update() resizes them.
struct Row {
  GraphPhase* graph = nullptr;
  /// Whether any of `dirty` is set, so that update() can pass over a row without reading it.
  Atomic<bool> edited{false};
  std::uint32_t depth = 0;

  std::vector<Pose> poses;
  /// 1 where the world matrix is out of date. Bytes, because owners of neighbouring slots write at once.
  std::vector<std::uint8_t> dirty;
  std::vector<WorldMatrix> worlds;
  /// Slots in the row above.
  std::vector<std::uint32_t> parents;
  std::vector<NodeId> nodes;

  void mark_dirty(std::uint32_t slot) noexcept {
    // Neither pairs with anything: update() starts after the edits, by the caller's own waits.
    // Looking first keeps the line shared between the cores that edit this row.
    if (!edited.load(relaxed)) {
      edited.store(true, relaxed);
    }
    dirty[slot] = 1;
  }
};

/// The part of a node that never moves, and that its Transform points to.
struct Node {
  // Where its values are. Between updates these are constant, so the owner reads them with no lock.
  Row* row = nullptr;
  std::uint32_t slot = 0;

  // Its place in the tree, guarded by the structure lock.
  NodeId id : node_id_bits = no_node;
  NodeId unsettled : 1 = 0;
  NodeId dropped : 1 = 0;
  NodeId parent = no_node;
  NodeId first_child = no_node;
  NodeId next_sibling = no_node;
  NodeId previous_sibling = no_node;
};

}  // namespace weft::detail
