#pragma once

#include <cstdint>
#include <vector>

#include <weft/ecs/entity.hpp>
#include <weft/scene/node_id.hpp>

#include "ecs/index_list.hpp"

namespace weft::detail {

/// What a node is to the entity that owns it.
enum class NodeRole : std::uint8_t { none, transform, instance_root, bone };

struct Ownership {
  Entity owner;
  NodeRole role = NodeRole::none;
};

/// Which entity owns each node, and which node each entity is attached to.
///
/// It is told of no death: an entry lapses when a later entity or node has its index. And it holds only
/// numbers, so a checkpoint is a plain copy.
class Ledger {
 public:
  Ownership ownership(NodeId node) const noexcept;
  NodeId transform(Entity entity) const noexcept { return seat_of(entity).transform; }
  NodeId attachment(Entity entity) const noexcept { return seat_of(entity).attachment; }

  /// These two take `node` from its last owner. Null gives the entity none.
  void set_transform(Entity entity, NodeId node);
  void add_to_instance(Entity entity, NodeId node, NodeRole role);
  void disown_instance(Entity entity);

  /// `node` is living, or null to detach.
  void attach(Entity entity, NodeId node);
  /// As if to a node that has since been dropped.
  void attach_to_nothing(Entity entity);

  /// Appends those that are attached to `node`. Some may be dead.
  void list_attached(NodeId node, std::vector<Entity>& entities) const;

  /// Calls `visit(entity, node)` by the entities' indices. Either may be dead.
  template <class Visit>
  void for_each_attachment(Visit visit) const {
    for (const Seat& seat : seats_) {
      if (seat.attachment) {
        visit(seat.entity, seat.attachment);
      }
    }
  }

  void clear() noexcept;

 private:
  struct Seat {
    Entity entity;
    NodeId transform;
    NodeId attachment;
    /// Among those that are attached to the same node.
    Neighbours neighbours;
    /// Counts the instances that it has lost, which ends the claims to all their nodes at once.
    std::uint32_t instance = 0;
  };

  struct Claim {
    std::uint32_t generation = 0;
    Ownership ownership;
    std::uint32_t instance = 0;
    IndexList attached;
  };

  Seat seat_of(Entity entity) const noexcept {
    const bool seated = entity.index() < seats_.size() && seats_[entity.index()].entity == entity;
    return seated ? seats_[entity.index()] : Seat{};
  }

  bool has_claim(NodeId node) const noexcept {
    return node && node.index < claims_.size() && claims_[node.index].generation == node.generation;
  }

  auto neighbours() noexcept {
    return [this](std::uint32_t index) -> Neighbours& { return seats_[index].neighbours; };
  }

  Seat& make_seat(Entity entity);
  Claim& make_claim(NodeId node);
  Claim& claim_for(Entity entity, NodeId node, NodeRole role);
  void detach(Seat& seat) noexcept;

  std::vector<Seat> seats_;    // by the index of an entity
  std::vector<Claim> claims_;  // by the index of a node
};

}  // namespace weft::detail
