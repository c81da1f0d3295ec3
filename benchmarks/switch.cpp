// The bare fiber switch.
#include <weft/fiber.hpp>

#include "harness.hpp"
#include "peers.hpp"

#if WEFT_BENCH_BOOST
#include <boost/context/fiber.hpp>
#endif

namespace bench {
namespace {

template <class Fiber>
double one_switch() {
  constexpr int rounds = 20;
  constexpr int trips = 100'000;
  int visits = 0;
  Fiber fiber{[&](Fiber&& caller) {
    while (++visits <= (rounds + 1) * trips) {
      caller = std::move(caller).resume();
    }
    return std::move(caller);
  }};
  const double time = median_time(rounds, [&] {
    for (int trip = 0; trip < trips; ++trip) {
      fiber = std::move(fiber).resume();
    }
  });
  verify(visits == (rounds + 1) * trips && !std::move(fiber).resume(), "every resume reaches the fiber");
  return time / (2 * trips);
}

std::vector<Row> switch_rows() {
  return {{"one fiber switch",
           "ns",
           one_switch<weft::Fiber>,
           "Boost.Context",
           {WEFT_WITH_BOOST(one_switch<boost::context::fiber>)},
           Goal::times_as_fast,
           1}};
}

const Group switch_group{"jobs", switch_rows};

}  // namespace
}  // namespace bench
