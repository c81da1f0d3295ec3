#pragma once

#include <weft/snapshot/merge.hpp>

#include "snapshot/extension.hpp"

namespace weft::detail {

/// The steps of merge().
class Merger {
 public:
  /// Fails if a component is neither reflected nor allowed as it is.
  static Result<void> check(const World& from, const SkipType& take_as_is, const Extension& extension);

  /// Fires nothing, and tells no HierarchyObserver.
  static EntityMap move(World& into, World& from, const Extension& extension);

  /// Fires World::on_add() for every component of the new entities.
  static void announce(World& into, const EntityMap& map);
};

}  // namespace weft::detail
