#include <weft/ecs/structure.hpp>

#include <weft/ecs/query.hpp>

#include "ecs/world_parts.hpp"

namespace weft {

using detail::Walk;

Structure::Structure() : storage_{type_context()} {}
Structure::~Structure() = default;

std::vector<Entity> Structure::entities() const {
  return static_cast<const World&>(*this).query<>().entities();
}

std::vector<const TypeInfo*> Structure::components_of(Entity entity) const {
  std::vector<const TypeInfo*> types;
  if (alive(entity)) {
    for (const detail::Column& column : storage_.row_of(entity).archetype().columns) {
      types.push_back(column.type);
    }
  }
  return types;
}

Entity Structure::parent(Entity entity) const noexcept {
  const detail::Relations& relations = parts_->relations;
  return alive(entity) ? relations.entity_at(relations.hierarchy().parent(entity.index())) : Entity{};
}

Related Structure::children(Entity entity) const noexcept {
  return parts_->relations.walk(entity, Walk::children);
}

Related Structure::ancestors(Entity entity) const noexcept {
  return parts_->relations.walk(entity, Walk::ancestors);
}

Related Structure::descendants(Entity entity) const noexcept {
  return parts_->relations.walk(entity, Walk::descendants);
}

bool Structure::linked(TypeId kind, Entity source, Entity target) const noexcept {
  const detail::LinkTable* table = parts_->relations.find_links(kind);
  return table != nullptr && alive(source) && alive(target) &&
         table->contains(source.index(), target.index());
}

Related Structure::links(TypeId kind, Entity entity, Walk walk) const noexcept {
  return parts_->relations.walk(entity, walk, parts_->relations.find_links(kind));
}

}  // namespace weft
