#pragma once

#include <memory>

#include <weft/level/level.hpp>
#include <weft/snapshot/save.hpp>

namespace weft {

namespace detail {
class LevelCopy;
}  // namespace detail

/// A Checkpoint of a level's world, and an exact copy of its whole graph: poses, parents, world matrices and
/// NodeIds, those still to be given out included. Taking one again reuses its buffers, so keep a ring of
/// them.
///
/// Both calls need the graph to themselves, at any time between its updates.
class LevelCheckpoint {
 public:
  LevelCheckpoint() noexcept;
  LevelCheckpoint(LevelCheckpoint&& other) noexcept;
  LevelCheckpoint& operator=(LevelCheckpoint&& other) noexcept;
  ~LevelCheckpoint();

  /// Fails as Checkpoint::take() does, and is empty then.
  Result<void> take(const Level& level, const SkipType& skip = {});

  /// As Checkpoint::restore(). To a SceneView it is an update that changed every matrix. What becomes of a
  /// Transform that is held outside the world depends on when it was made:
  ///
  /// - One from before the checkpoint still names its node, which has its pose and parent back.
  /// - One from after it names nothing, or some other node. Drop it at once, which is all that is safe.
  /// - If one from before has been dropped, its node stays gone, unless an entity hangs from it. Then the
  ///   level holds the node from now on.
  Result<void> restore(Level& level) const;

  bool empty() const noexcept;

 private:
  std::unique_ptr<detail::LevelCopy> copy_;
};

}  // namespace weft
