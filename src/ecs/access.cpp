#include <weft/ecs/detail/access.hpp>

#include <algorithm>

#include <weft/ecs/detail/loop.hpp>

#include "ecs/world_parts.hpp"

namespace weft::detail {

std::string Use::what() const {
  return (holder == Holder::resource ? "the resource " : "") + type_context().info(type).name;
}

bool Access::allows(Use use) const noexcept {
  const auto covers = [use](Use declared) {
    return declared.is_of_same(use) && (declared.writes || !use.writes);
  };
  return reach == Reach::exclusive || (reach == Reach::reads_all && !use.writes) ||
         std::ranges::any_of(uses, covers);
}

/// A job that a system started does not know which system that was, so any that is running may vouch for it.
void WorldParts::check_declared(const World& world, Use use) const noexcept {
  if (systems.empty()) {
    return;
  }
  const LoopScope* scope = LoopScope::innermost(world);
  const Access* own = scope != nullptr ? scope->access : nullptr;
  if (own != nullptr ? own->allows(use) : std::ranges::any_of(systems, [use](const Access* access) {
        return access->allows(use);
      })) {
    return;
  }
  const std::string who = own != nullptr ? "the system \"" + own->system + '"' : "a job of a system";
  fail((who + (use.writes ? " writes " : " reads ") + use.what() + ", which its parameters do not declare")
           .c_str());
}

}  // namespace weft::detail
