#pragma once

#include <weft/base/result.hpp>
#include <weft/ecs/entity.hpp>

namespace weft::detail {

/// Keeps something else in step with a world's hierarchy. It hears of World::set_parent() and clear_parent(),
/// commands included, but not of an entity that is destroyed, loaded, restored or merged.
class HierarchyObserver {
 public:
  /// Called just before the change, which the world has found no fault with. An error calls it off.
  virtual Result<void> on_set_parent(Entity child, Entity parent) = 0;

  /// Called just before the change, for a living entity, whether or not it has a parent.
  virtual void on_clear_parent(Entity child) = 0;

 protected:
  ~HierarchyObserver() = default;
};

}  // namespace weft::detail
