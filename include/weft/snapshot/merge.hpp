#pragma once

#include <utility>
#include <vector>

#include <weft/snapshot/save.hpp>

namespace weft {

namespace detail {
class Merger;
}

/// What the entities of a merged world are called now.
class EntityMap {
 public:
  /// Null for one that was not alive there.
  Entity operator[](Entity old) const noexcept {
    return old.index() < by_index_.size() && by_index_[old.index()].first == old
               ? by_index_[old.index()].second
               : Entity{};
  }

  /// The new entities, in the order in which queries visited the old.
  std::span<const Entity> entities() const noexcept { return made_; }

 private:
  friend class detail::Merger;

  std::vector<std::pair<Entity, Entity>> by_index_;
  std::vector<Entity> made_;
};

/// Moves every entity of `from` into `into`, with its components and relations, at a cost that follows the
/// size of `from`. Structural for both. Resources stay where they are.
///
/// Each reflected Entity field is given the new handle, or null if it named nothing alive in `from`. A
/// component that is not reflected might hide one, so unless `take_as_is` allows it, the call fails and
/// changes nothing. World::on_add() fires in `into` once all have arrived, and nothing fires in `from`.
Result<EntityMap> merge(World& into, World& from, const SkipType& take_as_is = {});

}  // namespace weft
