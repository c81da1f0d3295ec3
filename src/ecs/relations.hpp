#pragma once

#include <memory>
#include <span>
#include <vector>

#include <weft/ecs/detail/entity_table.hpp>
#include <weft/ecs/related.hpp>
#include <weft/ecs/type_context.hpp>

#include "ecs/hierarchy.hpp"
#include "ecs/link_table.hpp"

namespace weft::detail {

/// A world's hierarchy and links, and the walks over them.
class Relations {
 public:
  struct Kind {
    TypeId type;
    std::unique_ptr<LinkTable> links;
  };

  explicit Relations(const EntityTable& entities) noexcept : entities_{entities} {}

  EntityHierarchy& hierarchy() noexcept { return hierarchy_; }
  const EntityHierarchy& hierarchy() const noexcept { return hierarchy_; }

  /// Null for `no_node`.
  Entity entity_at(std::uint32_t node) const noexcept {
    return node != no_node ? entities_.at(node) : Entity{};
  }

  /// Null if no link of that kind has ever been made.
  LinkTable* find_links(TypeId kind) const noexcept;
  LinkTable& links(TypeId kind);

  /// In no order that means anything.
  std::span<const Kind> kinds() const noexcept { return kinds_; }

  void swap(Relations& other) noexcept {
    hierarchy_.swap(other.hierarchy_);
    kinds_.swap(other.kinds_);
  }

  /// Empty if `entity` is dead. `links` is for the walks over links, and may be null.
  Related walk(Entity entity, Walk walk, const LinkTable* links = nullptr) const noexcept;

  /// For an entity that is about to die, and has no children.
  void forget(Entity entity) noexcept {
    if (hierarchy_.parent(entity.index()) != no_node) {
      hierarchy_.detach(entity.index());
    }
    for (const Kind& kind : kinds_) {
      kind.links->remove_all_of(entity.index());
    }
  }

 private:
  std::uint32_t first_of(std::uint32_t origin, Walk walk, const LinkTable* links) const noexcept;

  const EntityTable& entities_;
  EntityHierarchy hierarchy_;
  std::vector<Kind> kinds_;
};

}  // namespace weft::detail
