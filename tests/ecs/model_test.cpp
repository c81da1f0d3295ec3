// Long random runs of operations, on a World and on a plain model of one.
#include <map>
#include <optional>
#include <random>
#include <set>

#include "ecs/support.hpp"

namespace weft::test {
namespace {

struct ModelEntity {
  std::optional<int> position;
  std::optional<std::string> label;
  bool frozen = false;
  bool position_changed = false;
  Entity parent;
  Entities children;
  Entities targets;
  Entities sources;
};

class ModelRun {
 public:
  explicit ModelRun(unsigned seed) : random_{seed} {}

  void step() {
    const Entity entity = pick();
    const Entity other = pick();
    const int value = static_cast<int>(random_() % 1000);
    const auto choice = random_() % 100;
    if (choice < 20) {
      create(value);
    } else if (choice < 30) {
      world_.destroy(entity);
      destroy(entity);
    } else if (choice < 40) {
      remove(entity, value);
    } else if (choice < 60) {
      set_parent(entity, other);
    } else if (model_.contains(entity) && choice < 80) {
      add(entity, value);
    } else if (model_.contains(entity) && model_.contains(other)) {
      toggle_link(entity, other);
    }
  }

  /// A parallel loop that writes, and changes the structure through commands.
  void sweep() {
    const auto query = world_.query<Position, Not<Frozen>>();
    for (const Entity entity : query.entities()) {
      if (const auto found = model_.find(entity); found != model_.end()) {
        const int x = found->second.position.value_or(0) + 1;
        found->second.position = x;
        found->second.position_changed = true;
        found->second.frozen = x % 5 == 0;
        if (x % 50 == 1) {
          destroy(entity);
        }
      }
    }
    query.parallel_each([](Commands& commands, Entity entity, Position& p) {
      if (++p.x % 5 == 0) {
        commands.add(entity, Frozen{});
      } else if (p.x % 50 == 1) {
        commands.destroy(entity);
      }
    });
  }

  void compare() {
    ASSERT_EQ(world_.size(), model_.size());
    std::set<Entity> changed;
    changed_.each([&](Entity entity) { changed.insert(entity); });
    const auto thawed = world_.query<const Label, Not<Frozen>>();
    std::size_t thawed_count = 0;
    for (auto& [entity, expected] : model_) {
      compare(entity, expected);
      ASSERT_EQ(changed.contains(entity),
                std::exchange(expected.position_changed, false) && expected.position);
      ASSERT_EQ(thawed.contains(entity), expected.label && !expected.frozen);
      thawed_count += thawed.contains(entity) ? 1U : 0U;
    }
    ASSERT_EQ(thawed.count(), thawed_count);
    for (const Entity entity : ever_) {
      ASSERT_EQ(world_.alive(entity), model_.contains(entity));
    }
  }

 private:
  void compare(Entity entity, const ModelEntity& expected) const {
    const auto* position = world_.get<Position>(entity);
    const auto* label = world_.get<Label>(entity);
    ASSERT_EQ(position != nullptr ? std::optional{position->x} : std::nullopt, expected.position);
    ASSERT_EQ(label != nullptr ? std::optional{label->text} : std::nullopt, expected.label);
    ASSERT_EQ(world_.has<Frozen>(entity), expected.frozen);
    ASSERT_EQ(world_.parent(entity), expected.parent);
    ASSERT_EQ(listed(world_.children(entity)), expected.children);
    ASSERT_EQ(listed(world_.targets(entity)), expected.targets);
    ASSERT_EQ(listed(world_.sources(entity)), expected.sources);
  }

  /// Mostly a recent one, so that relations meet.
  Entity pick() {
    const std::size_t among = std::min<std::size_t>(ever_.size(), random_() % 2 == 0 ? 12 : SIZE_MAX);
    return ever_[ever_.size() - 1 - random_() % among];
  }

  void create(int value) {
    Entities made(value < 5 ? 400 : 1);
    if (value % 2 == 0) {
      world_.create_many(made, Position{value});
    } else {
      std::ranges::generate(made, [&] { return world_.create(Position{value}); });
    }
    for (const Entity entity : made) {
      ASSERT_FALSE(model_.contains(entity));
      model_[entity].position = value;
      model_[entity].position_changed = true;
      ever_.push_back(entity);
    }
  }

  void destroy(Entity root) {
    for (Entities doomed{root}; !doomed.empty() && model_.contains(doomed.back());) {
      const Entity entity = doomed.back();
      doomed.pop_back();
      const ModelEntity dying = model_[entity];
      doomed.insert(doomed.end(), dying.children.begin(), dying.children.end());
      model_.erase(entity);
      erase_from(&ModelEntity::children, {dying.parent}, entity);
      erase_from(&ModelEntity::sources, dying.targets, entity);
      erase_from(&ModelEntity::targets, dying.sources, entity);
    }
  }

  void erase_from(Entities ModelEntity::* list, const Entities& owners, Entity entity) {
    for (const Entity owner : owners) {
      if (model_.contains(owner)) {
        std::erase(model_[owner].*list, entity);
      }
    }
  }

  void add(Entity entity, int value) {
    ModelEntity& expected = model_[entity];
    const std::string text(static_cast<std::size_t>(value % 40), 'x');
    if (value % 3 == 0) {
      world_.add(entity, Position{value}, Frozen{});
      expected.position = value;
      expected.position_changed = expected.frozen = true;
    } else {
      world_.add(entity, Label{text});
      expected.label = text;
    }
  }

  void remove(Entity entity, int value) {
    ModelEntity none;
    ModelEntity& expected = model_.contains(entity) ? model_[entity] : none;
    if (value % 2 == 0) {
      world_.remove<Label, Frozen>(entity);
      expected.label.reset();
      expected.frozen = false;
    } else {
      world_.remove<Position>(entity);
      expected.position.reset();
    }
  }

  void set_parent(Entity child, Entity parent) {
    bool allowed = model_.contains(child) && model_.contains(parent);
    for (Entity above = parent; allowed && above; above = model_[above].parent) {
      allowed = above != child;
    }
    ASSERT_EQ(static_cast<bool>(world_.set_parent(child, parent)), allowed);
    if (allowed && model_[child].parent != parent) {
      erase_from(&ModelEntity::children, {std::exchange(model_[child].parent, parent)}, child);
      model_[parent].children.push_back(child);
    }
  }

  void toggle_link(Entity source, Entity target) {
    const bool was_linked = std::erase(model_[source].targets, target) != 0;
    std::erase(model_[target].sources, source);
    ASSERT_EQ(world_.unlink(source, target), was_linked);
    if (!was_linked) {
      ASSERT_TRUE(world_.link(source, target));
      model_[source].targets.push_back(target);
      model_[target].sources.push_back(source);
    }
  }

  std::mt19937 random_;
  Backwards scheduler_;
  World world_{{.scheduler = &scheduler_}};
  Query<Changed<Position>> changed_ = world_.query<Changed<Position>>();
  std::map<Entity, ModelEntity> model_;
  Entities ever_{Entity{}};
};

TEST(Model, AgreesWithTheWorldThroughRandomOperations) {
  const unsigned seed = std::random_device{}();
  SCOPED_TRACE("seed " + std::to_string(seed));
  ModelRun run{seed};
  for (int round = 0; round < 12 && !HasFailure(); ++round) {
    for (int step = 0; step < 1500; ++step) {
      run.step();
    }
    if (round % 3 == 2) {
      run.sweep();
    }
    run.compare();
  }
}

}  // namespace
}  // namespace weft::test
