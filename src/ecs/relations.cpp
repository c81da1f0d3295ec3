#include "ecs/relations.hpp"

#include <algorithm>

namespace weft {
namespace detail {

LinkTable* Relations::find_links(TypeId kind) const noexcept {
  const auto found = std::ranges::find(kinds_, kind, &Kind::type);
  return found != kinds_.end() ? found->links.get() : nullptr;
}

LinkTable& Relations::links(TypeId kind) {
  if (LinkTable* existing = find_links(kind)) {
    return *existing;
  }
  kinds_.push_back({kind, std::make_unique<LinkTable>()});
  return *kinds_.back().links;
}

Related Relations::walk(Entity entity, Walk walk, const LinkTable* links) const noexcept {
  if (!entities_.alive(entity)) {
    return {};
  }
  Related::Iterator first;
  first.relations_ = this;
  first.links_ = links;
  first.version_ = first.version();
  first.origin_ = entity.index();
  first.node_ = first_of(entity.index(), walk, links);
  first.walk_ = walk;
  return Related{first};
}

std::uint32_t Relations::first_of(std::uint32_t origin, Walk walk, const LinkTable* links) const noexcept {
  if (walk == Walk::targets || walk == Walk::sources) {
    const LinkTable::Ends ends = links != nullptr ? links->ends_of(origin) : LinkTable::Ends{};
    return walk == Walk::targets ? ends.outgoing.first : ends.incoming.first;
  }
  return walk == Walk::ancestors ? hierarchy_.parent(origin) : hierarchy_.first_child(origin);
}

}  // namespace detail

using detail::Walk;

Entity Related::Iterator::operator*() const noexcept {
  check_unchanged();
  if (links_ == nullptr) {
    return relations_->entity_at(node_);
  }
  const detail::LinkTable::Edge& edge = links_->edge(node_);
  return relations_->entity_at(walk_ == Walk::targets ? edge.target : edge.source);
}

Related::Iterator& Related::Iterator::operator++() noexcept {
  check_unchanged();
  switch (walk_) {
    case Walk::children:
      node_ = relations_->hierarchy().next_sibling(node_);
      break;
    case Walk::ancestors:
      node_ = relations_->hierarchy().parent(node_);
      break;
    case Walk::descendants:
      node_ = relations_->hierarchy().next_below(origin_, node_);
      break;
    case Walk::targets:
      node_ = links_->edge(node_).outgoing.next;
      break;
    case Walk::sources:
      node_ = links_->edge(node_).incoming.next;
      break;
  }
  return *this;
}

std::uint64_t Related::Iterator::version() const noexcept {
  return links_ != nullptr ? links_->version() : relations_->hierarchy().version();
}

void Related::Iterator::check_unchanged() const noexcept {
  detail::check(node_ != detail::no_node, "the end of a walk over relations is no entity");
  detail::check(version_ == version(),
                "a relation may not change while it is walked; copy the entities first");
}

}  // namespace weft
