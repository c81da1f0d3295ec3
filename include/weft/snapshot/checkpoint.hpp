#pragma once

#include <memory>

#include <weft/snapshot/save.hpp>

namespace weft {

namespace detail {
class WorldCopy;
}

/// A world's state in memory, to go back to. Taking one again reuses its buffers, so keep a ring of them.
///
/// A trivially copyable type is copied as bytes. Any other must be reflected, and comes back as it would from
/// a save.
class Checkpoint {
 public:
  Checkpoint() noexcept;
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

  /// Fails, naming the type, if it cannot copy a component or a resource, and is empty then. `skip` may
  /// excuse any resource that is not reflected.
  Result<void> take(const World& world, const SkipType& skip = {});

  /// Structural. Puts back the entities, components, relations and resources, and with them the order of
  /// queries and the handles that create() will give. So throw away every Entity made since.
  ///
  /// A resource that still exists keeps its address, and one that was excused is left alone. Everything
  /// counts as changed, and World::on_restore() is the only signal. It fails, changing nothing, if the
  /// checkpoint is empty or a module has been reloaded since it was taken.
  Result<void> restore(World& world) const;

  bool empty() const noexcept;

 private:
  std::unique_ptr<detail::WorldCopy> copy_;
};

}  // namespace weft
