// A background job builds a village, which joins the running level between two ticks.
#include <cstdio>
#include <memory>

#include <weft/jobs.hpp>
#include <weft/level.hpp>

struct Villager {
  weft::Entity home;
};
WEFT_REFLECT(Villager, home);

std::unique_ptr<weft::Level> build_village() {
  auto village = std::make_unique<weft::Level>();
  for (int lot = 0; lot < 100; ++lot) {
    weft::Transform house = village->graph().create();
    house.set_position({10 * lot, 0, 0});
    village->world().create(Villager{village->world().create(std::move(house))});
  }
  return village;
}

int main() {
  weft::Scheduler scheduler;
  return scheduler.run([&] {
    weft::Level level{{.scheduler = &scheduler}};
    auto village = weft::start({.priority = weft::Priority::background}, build_village);
    for (int tick = 0; tick < 10; ++tick) {
      if (tick == 5) {  // fixed beforehand, so that every run is the same
        if (const weft::Result<weft::EntityMap> merged = weft::merge(level, *village.await()); !merged) {
          std::puts(merged.error().message.c_str());
          return 1;
        }
      }
      level.graph().update();
    }

    int housed = 0;
    level.world().query<const Villager>().each([&](const Villager& villager) {
      housed += level.world().has<weft::Transform>(villager.home) ? 1 : 0;
    });
    std::printf("%d villagers have a house\n", housed);
    return housed == 100 ? 0 : 1;
  });
}
