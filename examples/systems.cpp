// Three systems, of which the first two run side by side.
#include <cstdio>

#include <weft/ecs.hpp>
#include <weft/jobs.hpp>

struct Height {
  float metres;
};

struct Fuse {
  float seconds;
};

struct Clock {
  float step;
};

namespace {

void fall(weft::Query<Height>& bodies, weft::Resource<const Clock> clock) {
  bodies.parallel_each([&](Height& height) { height.metres -= 10 * clock->step; });
}

void burn(weft::Query<Fuse>& fuses, weft::Resource<const Clock> clock) {
  fuses.each([&](weft::Commands& commands, weft::Entity entity, Fuse& fuse) {
    fuse.seconds -= clock->step;
    if (fuse.seconds <= 0) {
      commands.destroy(entity);
    }
  });
}

void report(weft::Query<const Height, weft::Changed<Height>>& moved) {
  moved.each([](const Height& height) { std::printf("now at %.0f m\n", height.metres); });
}

}  // namespace

int main() {
  weft::Scheduler scheduler;
  weft::World world{{.scheduler = &scheduler}};
  world.set_resource(Clock{0.5f});
  world.create(Height{100}, Fuse{1});

  weft::Schedule schedule{world};
  schedule.add("fall", fall);
  schedule.add("burn", burn);
  schedule.add("report", {.after = {"burn"}}, report);
  while (world.size() != 0) {
    if (const weft::Result<void> ran = schedule.run(); !ran) {
      std::fprintf(stderr, "%s\n", ran.error().message.c_str());
      return 1;
    }
  }
  std::fputs(schedule.why("report", "fall")->c_str(), stdout);
}
