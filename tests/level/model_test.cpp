// Random operations on a level, and on a model that works out each position from the rules alone.
#include <array>
#include <map>
#include <optional>
#include <random>

#include "level/support.hpp"

namespace weft::test {
namespace {

constexpr std::array<float, 3> reach_of_bone{1, 3, 7};
constexpr float mount_x = 5000;

struct Actor {
  Entity parent;
  std::optional<float> x;  // of its Transform
  bool has_skeleton = false;
  std::optional<std::uint32_t> on_bone;
  bool on_mount = false;
};

struct Cast {
  bool is_within(Entity upper, Entity lower) const {
    return lower && (lower == upper || is_within(upper, actors.at(lower).parent));
  }

  /// The world position of the entity's Transform, or of its place if it has none.
  float x_of(Entity entity) const {
    if (!entity) {
      return 0;
    }
    const Actor& actor = actors.at(entity);
    return x_of(actor.parent) + (actor.on_bone ? reach_of_bone[*actor.on_bone] : 0) +
           (actor.on_mount ? mount_x : 0) + actor.x.value_or(0);
  }

  void move(Entity entity, Entity parent, std::optional<std::uint32_t> bone = {}, bool on_mount = false) {
    Actor& actor = actors.at(entity);
    actor = {parent, actor.x, actor.has_skeleton, bone, on_mount};
  }

  void lose_skeleton(Entity owner) {
    actors.at(owner).has_skeleton = false;
    for (auto& [entity, actor] : actors) {
      if (actor.parent == owner) {
        actor.on_bone.reset();
      }
    }
  }

  void destroy(Entity root) {
    const Cast before = *this;
    std::erase_if(actors, [&](const auto& entry) { return before.is_within(root, entry.first); });
  }

  std::map<Entity, Actor> actors;
};

/// A level and its model, edited together.
class Rehearsal {
 public:
  explicit Rehearsal(std::mt19937& random) : random_{random} {}

  void step() {
    switch (below(40)) {
      case 0:
        reload();
        break;
      case 1:
        take_checkpoint();
        break;
      case 2:
        restore();
        break;
      case 3:
        merge_another();
        break;
      case 4:
      case 5:
      case 6:
        verify();
        break;
      default:
        edit();
    }
  }

  void verify() {
    World& world = stage_.world();
    stage_.graph().update();
    ASSERT_EQ(world.size(), cast_.actors.size());
    for (const auto& [entity, actor] : cast_.actors) {
      ASSERT_EQ(world.parent(entity), actor.parent);
      ASSERT_EQ(world.has<Transform>(entity), actor.x.has_value());
      ASSERT_EQ(world.has<PrefabInstance>(entity), actor.has_skeleton);
      ASSERT_EQ(static_cast<bool>(stage_.attachment(entity)), actor.on_bone || actor.on_mount);
      if (actor.x) {
        ASSERT_EQ(stage_.node(entity).world_position().x, cast_.x_of(entity));
      }
      if (actor.has_skeleton) {
        ASSERT_EQ(stage_.bone(entity, hand).world_position().x, cast_.x_of(entity) + reach_of_bone[hand]);
      }
    }
  }

 private:
  struct Saved {
    LevelCheckpoint checkpoint;
    Cast cast;
    std::uint64_t hash = 0;
  };

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  Entity anyone() { return std::next(cast_.actors.begin(), below(cast_.actors.size()))->first; }

  /// Makes `change` on the world, or through commands.
  void either_way(auto change) {
    Commands commands{stage_.world()};
    if (below(2) == 0) {
      change(stage_.world());
    } else {
      change(commands);
    }
    commands.apply();
  }

  void edit() {
    if (cast_.actors.size() < 4 || (below(6) == 0 && cast_.actors.size() < 40)) {
      cast_.actors[stage_.group()] = {};
      return;
    }
    const Entity entity = anyone();
    if (below(2) == 0) {
      edit_components(entity);
    } else {
      edit_parent(entity, anyone());
    }
  }

  void edit_components(Entity entity) {
    Actor& actor = cast_.actors.at(entity);
    const auto x = static_cast<float>(below(1000));
    const std::uint32_t choice = below(10);
    if (choice < 3) {
      either_way([&](auto& target) { target.add(entity, stage_.node_at(x)); });
      actor.x = x;
    } else if (choice < 5) {
      either_way([&](auto& target) { target.add(entity, stage_.graph().instantiate(skeleton())); });
      cast_.lose_skeleton(entity);
      actor.has_skeleton = true;
    } else if (choice == 5) {
      either_way([&](auto& target) {
        target.add(entity, stage_.graph().instantiate(skeleton()), stage_.node_at(x));
      });
      cast_.lose_skeleton(entity);
      actor.has_skeleton = true;
      actor.x = x;
    } else if (choice == 6) {
      either_way([&](auto& target) { target.template remove<Transform>(entity); });
      actor.x.reset();
    } else if (choice == 7) {
      either_way([&](auto& target) { target.template remove<Transform, PrefabInstance>(entity); });
      cast_.lose_skeleton(entity);
      actor.x.reset();
    } else if (choice == 8 && actor.x) {
      stage_.node(entity).set_position({x, 0, 0});
      actor.x = x;
    } else if (choice == 9) {
      either_way([&](auto& target) { target.destroy(entity); });
      cast_.destroy(entity);
    }
  }

  void edit_parent(Entity entity, Entity other) {
    const bool is_cycle = cast_.is_within(entity, other);
    const std::uint32_t choice = below(10);
    if (choice == 0) {
      either_way([&](auto& target) { target.clear_parent(entity); });
      cast_.move(entity, {});
    } else if (choice == 1) {
      attach(entity, mount_);
      cast_.move(entity, {}, {}, true);
    } else if (choice < 7 && cast_.actors.at(other).has_skeleton) {
      const std::uint32_t bone = below(3);
      attach(entity, stage_.bone(other, bone));
      if (!is_cycle) {
        cast_.move(entity, other, bone);
      }
    } else {
      either_way([&](auto& target) { (void)target.set_parent(entity, other); });
      if (!is_cycle && cast_.actors.at(entity).parent != other) {
        cast_.move(entity, other);
      }
    }
  }

  void attach(Entity entity, const Transform& node) {
    if (below(2) == 0) {
      (void)stage_.attach(entity, node);
    } else {
      Commands commands{stage_.world()};
      stage_.attach(commands, entity, node);
      commands.apply();
    }
  }

  void reload() {
    const std::vector<std::byte> bytes = stage_.bytes();
    const std::uint64_t hash = stage_.hash();
    ASSERT_TRUE(succeeds(load(stage_, bytes)));
    ASSERT_EQ(stage_.bytes(), bytes);
    ASSERT_EQ(stage_.hash(), hash);
  }

  void take_checkpoint() {
    Saved& saved = ring_[below(ring_.size())];
    ASSERT_TRUE(succeeds(saved.checkpoint.take(stage_)));
    saved.cast = cast_;
    saved.hash = stage_.hash();
  }

  void restore() {
    const Saved& saved = ring_[below(ring_.size())];
    if (!saved.checkpoint.empty()) {
      const Transform newer = stage_.graph().create(mount_);
      ASSERT_TRUE(succeeds(saved.checkpoint.restore(stage_)));
      ASSERT_EQ(stage_.hash(), saved.hash);
      cast_ = saved.cast;
    }
  }

  void merge_another() {
    Rehearsal part{random_};
    for (int edits = 0; edits < 20; ++edits) {
      part.edit();
    }
    const Result<EntityMap> map = merge(stage_, part.stage_);
    ASSERT_TRUE(succeeds(map));
    for (auto [entity, actor] : part.cast_.actors) {
      actor.parent = (*map)[actor.parent];
      cast_.actors[(*map)[entity]] = actor;
    }
    ASSERT_EQ(part.stage_.graph().size(), 1U);
  }

  std::mt19937& random_;
  Stage stage_;
  Transform mount_ = stage_.node_at(mount_x);
  Cast cast_;
  std::array<Saved, 3> ring_;
};

TEST(LevelModel, RandomOperationsKeepBothInStep) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random{seed};
    Rehearsal rehearsal{random};
    for (int step = 0; step < 1000 && !HasFailure(); ++step) {
      rehearsal.step();
    }
    rehearsal.verify();
  }
}

/// Passes handles between the game and the entities, and parents anything to anything.
class Bazaar {
 public:
  explicit Bazaar(unsigned seed) : random_{seed} {
    for (Entity& entity : entities_) {
      entity = stage.group();
    }
  }

  void step() {
    World& world = stage.world();
    Entity& entity = pick(entities_);
    const Entity other = pick(entities_);
    Transform& held = pick(held_);
    if (!world.alive(entity) || !held) {
      entity = world.alive(entity) ? entity : stage.group();
      held = stage.graph().create();
      return;
    }
    switch (random_() % 12) {
      case 0:
        world.add(entity, std::move(held));
        break;
      case 1:
        world.add(entity, stage.graph().instantiate(skeleton(), any_node(held)));
        break;
      case 2:
        pass_on<Transform>(other, entity);
        break;
      case 3:
        pass_on<PrefabInstance>(other, entity);
        break;
      case 4:
        if (world.has<Transform>(entity)) {
          held = std::move(stage.node(entity));
          world.remove<Transform>(entity);
        }
        break;
      case 5:
        (void)world.set_parent(entity, other);
        break;
      case 6:
        world.destroy(random_() % 4 == 0 ? entity : Entity{});
        stage.graph().update();
        break;
      case 7:
      case 8:
        (void)any_node(held).set_parent(any_node(held));
        break;
      default:
        (void)stage.attach(entity, any_node(held));
    }
  }

  Stage stage;

 private:
  template <class T, std::size_t Count>
  T& pick(std::array<T, Count>& all) {
    return all[random_() % all.size()];
  }

  /// One of an entity's, one of the game's, or else `fallback`.
  Transform& any_node(Transform& fallback) {
    const Entity entity = pick(entities_);
    const auto choice = random_() % 3;
    Transform* node = &pick(held_);
    if (choice == 0) {
      node = stage.world().get<Transform>(entity);
    } else if (auto* instance = stage.world().get<PrefabInstance>(entity); instance && choice == 1) {
      node = instance->nodes().empty() ? nullptr : &instance->nodes()[random_() % 3];
    }
    return node && *node ? *node : fallback;
  }

  template <class T>
  void pass_on(Entity from, Entity to) {
    if (T* component = stage.world().get<T>(from)) {
      stage.world().add(to, std::move(*component));
    }
  }

  std::mt19937 random_;
  std::array<Entity, 6> entities_;
  std::array<Transform, 4> held_;
};

// A save checks, by code of its own, that every node is where its entity is.
TEST(LevelModel, RandomHandoversKeepBothInStep) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    Bazaar bazaar{seed};
    for (int step = 0; step < 500; ++step) {
      bazaar.step();
      ASSERT_TRUE(succeeds(save(bazaar.stage))) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
}  // namespace weft::test
