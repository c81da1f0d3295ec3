#pragma once

#include <weft/level/level.hpp>
#include <weft/level/scene_shapes.hpp>
#include <weft/snapshot/merge.hpp>

namespace weft {

/// As merge() for worlds, at a cost that follows the size of `from`, and it needs both graphs to itself too.
///
/// When World::on_add() fires, each entity owns new nodes in the graph of `into`, with the poses, parents and
/// attachments of the old. Like any new nodes they get their world matrices in the next update. Nodes that
/// are held outside `from`'s world stay there, and `into` holds copies of those that entities hang from.
///
/// `into` learns the names of `from`'s prefabs. If a name means different prefabs, the call fails and changes
/// nothing.
Result<EntityMap> merge(Level& into, Level& from, const SkipType& take_as_is = {});

}  // namespace weft
