// The module of reload.cpp, in two builds whose components have different layouts.
#include <cstdint>

#include <weft/reload.hpp>

#include "tally.hpp"

struct Motion {
#if WEFT_BENCH_BUILD == 1
  glm::vec3 position{0};
  glm::vec3 velocity{0};
  std::int32_t number = 0;
#else
  std::int32_t number = 0;
  float drag = 0.5f;
  glm::vec3 velocity{0};
  glm::vec3 position{0};
#endif
};

#if WEFT_BENCH_BUILD == 1
WEFT_REFLECT(Motion, position, velocity, number);
#else
WEFT_REFLECT(Motion, number, drag, velocity, position);
#endif

struct Owner {
  weft::Entity entity;
};
WEFT_REFLECT(Owner, entity);

struct Particles {
  explicit Particles(const weft::ModuleContext& context) {
    weft::World& world = context.world;
    for (weft::Entity last; world.size() < bench::reloaded_entities;) {
      Motion motion;
      motion.number = static_cast<std::int32_t>(world.size());
      motion.position.x = motion.velocity.z = static_cast<float>(motion.number);
      last = world.create(motion, Owner{last});
    }
    context.schedule.add(
        "tally", [](weft::Query<const Motion, const Owner>& all, weft::Resource<bench::ReloadTally> tally) {
          *tally = {.build = WEFT_BENCH_BUILD};
          weft::Entity last;
          all.each([&](weft::Entity entity, const Motion& motion, const Owner& owner) {
            const auto expected = static_cast<float>(tally->intact);
            if (static_cast<float>(motion.number) == expected && motion.position.x == expected &&
                motion.velocity.z == expected && owner.entity == last) {
              ++tally->intact;
            }
            last = entity;
          });
        });
  }
};

WEFT_MODULE(Particles);
