// A module to edit while the sandbox runs it. It makes the crowd hop, in a wave.
//
//     scripts/run --module build/release/examples/modules/hop.so
//     cmake --build build/release --target hop     # in another terminal, after each edit
#include <cmath>

#include <weft/reload.hpp>

#include "behaviour.hpp"

// Change these, and the creatures go on from where they are in their hops.
constexpr float hop_height = 1.5f;
constexpr float hops_per_second = 1;

// Add a field here and in the list below, and every creature has it, with its default.
struct Hop {
  float phase = 0;
  int landings = 0;
};
WEFT_REFLECT(Hop, phase, landings);

namespace {

void recruit(weft::Query<const sandbox::Walk, weft::Not<Hop>>& walkers, weft::Commands& commands) {
  walkers.each([&](weft::Entity walker, const sandbox::Walk& walk) {
    commands.add(walker, Hop{.phase = std::fmod((walk.home.x + walk.home.y) / 40, 1.0f)});
  });
}

// The sandbox's own systems have just put each creature on the ground.
void hop(weft::Query<sandbox::Body, Hop>& hoppers) {
  hoppers.parallel_each([](sandbox::Body& body, Hop& state) {
    state.phase += hops_per_second * sandbox::frame_seconds;
    if (state.phase >= 1) {
      state.phase -= 1;
      ++state.landings;
    }
    body.root.translate({0, 4 * hop_height * state.phase * (1 - state.phase), 0});
  });
}

struct Hopping {
  explicit Hopping(const weft::ModuleContext& context) {
    context.schedule.add("recruit", recruit);
    context.schedule.add("hop", hop);
  }
};

}  // namespace

WEFT_MODULE(Hopping);
