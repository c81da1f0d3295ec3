#pragma once

#include <cstdint>

#include <weft/base/check.hpp>
#include <weft/base/platform.hpp>
#include <weft/base/work_scheduler.hpp>
#include <weft/scene/node_storage.hpp>

#include "scene/compose.hpp"
#include "scene/hierarchy.hpp"
#include "scene/nursery.hpp"
#include "scene/rows.hpp"
#include "scene/structure_lock.hpp"

namespace weft::detail {

/// What a SceneGraph, its Transforms and its views share.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding keeps the lock on its own line
struct GraphCore : GraphPhase {
  WorkScheduler* scheduler = nullptr;
  Compose compose = fastest_compose();
  /// How many have begun.
  std::uint64_t updates = 0;

  // Every local write reads the phase, so the lock's traffic is kept off that cache line.
  alignas(cache_line) StructureLock structure_lock;
  Hierarchy hierarchy;
  Rows rows{*this};
  Nursery nursery{*this};

  /// Holds the structure lock for one edit.
  class Guard {
   public:
    /// update() starts under the lock too, so an edit that races with it either comes first or is caught.
    explicit Guard(GraphCore& core) noexcept
        : lock_{core.structure_lock.enter() ? &core.structure_lock : nullptr} {
      core.check_between_updates();
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() {
      if (lock_) {
        lock_->leave();
      }
    }

    bool in_edit_scope() const noexcept { return lock_ == nullptr; }

   private:
    StructureLock* lock_;
  };

  static GraphCore& of(const Node& node) noexcept { return static_cast<GraphCore&>(*node.row->graph); }

  /// Needs the structure lock.
  Node& create(Node* parent) {
    nursery.make_room();
    Node& node = hierarchy.create(parent);
    nursery.admit(node);
    return node;
  }

  void update(Rows::Observer observer = nullptr);

  void check_owns(const Node& parent) const noexcept {
    check(parent.row->graph == this, "a node and its parent must belong to the same scene graph");
  }
};

}  // namespace weft::detail
