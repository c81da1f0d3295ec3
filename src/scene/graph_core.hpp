#pragma once

#include <mutex>

#include <weft/base/check.hpp>
#include <weft/base/platform.hpp>
#include <weft/base/work_scheduler.hpp>
#include <weft/scene/node_storage.hpp>

#include "scene/compose.hpp"
#include "scene/hierarchy.hpp"
#include "scene/polite_lock.hpp"
#include "scene/rows.hpp"

namespace weft::detail {

/// What a SceneGraph and its Transforms share.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding keeps the lock on its own line
struct GraphCore : GraphPhase {
  WorkScheduler* scheduler = nullptr;
  Compose compose = fastest_compose();

  // Every local write reads the phase, so the lock's traffic is kept off that cache line.
  alignas(cache_line) PoliteLock structure_lock;
  Hierarchy hierarchy;
  Rows rows{*this};

  static GraphCore& of(const Node& node) noexcept { return static_cast<GraphCore&>(*node.row->graph); }

  /// update() starts under this lock too, so an edit that races with it either comes first or is caught.
  [[nodiscard]] std::unique_lock<PoliteLock> lock_structure() noexcept {
    std::unique_lock lock{structure_lock};
    check_between_updates();
    return lock;
  }

  Node& create(Node* parent) {
    const auto lock = lock_structure();
    Node& node = hierarchy.create();
    rows.admit(node);
    hierarchy.set_parent(node, parent);
    return node;
  }

  void check_owns(const Node& parent) const noexcept {
    check(parent.row->graph == this, "a node and its parent must belong to the same scene graph");
  }
};

}  // namespace weft::detail
