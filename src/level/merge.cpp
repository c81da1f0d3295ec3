#include <weft/level/merge.hpp>

#include <weft/ecs/query.hpp>

#include "ecs/world_parts.hpp"
#include "level/level_parts.hpp"
#include "level/scene_record.hpp"
#include "level/stand_ins.hpp"
#include "snapshot/merger.hpp"

namespace weft {
namespace {

using detail::LevelParts;

Result<void> check_names(const Level& into, const Level& from) {
  for (const auto& [name, prefab] : LevelParts::of(from).prefabs) {
    if (const Prefab* known = into.find_prefab(name); known && !detail::same_prefab(*known, prefab)) {
      return Error{"cannot merge: the levels have different prefabs named '" + name + "'"};
    }
  }
  return {};
}

/// Drops the nodes that the entities of `level` own, and leaves their handles empty.
void empty_handles(Level& level) {
  const EditScope scope{level.graph()};
  level.world().query<Transform>().each([](Transform& handle) { handle = {}; });
  level.world().query<PrefabInstance>().each(
      [](PrefabInstance& instance) { instance = detail::SceneAccess::hollow_instance(); });
}

void rename_entities(auto& entries, const EntityMap& map) noexcept {
  for (auto& entry : entries) {
    entry.entity = map[entry.entity];
  }
}

}  // namespace

Result<EntityMap> merge(Level& into, Level& from, const SkipType& take_as_is) {
  detail::check(&into != &from, "a level cannot be merged into itself");
  detail::Inside::parts(into.world()).check_exclusive("weft::merge");
  detail::Inside::parts(from.world()).check_exclusive("weft::merge");
  Result<detail::TakenRecord> taken = detail::take_record(from);
  if (!taken) {
    return taken.error();
  }
  detail::SceneRecord& record = taken->record;
  const detail::HandleStandIns stand_ins;
  for (const Result<void>& checked :
       {check_names(into, from), detail::check_record(record, taken->prefabs, from.world()),
        detail::Merger::check(from.world(), take_as_is, stand_ins.extension())}) {
    if (!checked) {
      return checked.error();
    }
  }

  empty_handles(from);
  LevelParts::of(from).forget_entities();
  EntityMap map = detail::Merger::move(into.world(), from.world(), stand_ins.extension());
  rename_entities(record.transforms, map);
  rename_entities(record.instances, map);
  rename_entities(record.attachments, map);
  detail::plant_record(into, record, taken->prefabs);
  LevelParts::of(into).prefabs.insert(LevelParts::of(from).prefabs.begin(),
                                      LevelParts::of(from).prefabs.end());
  detail::Merger::announce(into.world(), map);
  return map;
}

}  // namespace weft
