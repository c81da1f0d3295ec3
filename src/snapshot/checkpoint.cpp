#include <weft/snapshot/checkpoint.hpp>

#include "snapshot/world_copy.hpp"

namespace weft {

Checkpoint::Checkpoint() noexcept = default;
Checkpoint::Checkpoint(Checkpoint&& other) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept = default;
Checkpoint::~Checkpoint() = default;

Result<void> Checkpoint::take(const World& world, const SkipType& skip) {
  if (!copy_) {
    copy_ = std::make_unique<detail::WorldCopy>();
  }
  return copy_->take(world, skip, {});
}

Result<void> Checkpoint::restore(World& world) const {
  Result<void> allowed = copy_ ? copy_->check_restorable() : detail::WorldCopy{}.check_restorable();
  if (allowed) {
    copy_->restore(world, {});
    detail::announce_restore(world);
  }
  return allowed;
}

bool Checkpoint::empty() const noexcept { return !copy_ || copy_->empty(); }

}  // namespace weft
