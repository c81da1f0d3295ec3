// The module that examples/reload.cpp runs: state in components, a system, and a behaviour.
#include <chrono>
#include <cstdio>

#include <weft/reload.hpp>

struct Drop {
  float height = 10;
};
WEFT_REFLECT(Drop, height);

class Rain {
 public:
  // The load hook.
  explicit Rain(const weft::ModuleContext& context) {
    context.schedule.add("fall", [](weft::Query<Drop>& drops, weft::Commands& commands) {
      drops.each([](Drop& drop) { drop.height -= 0.1f; });
      commands.create(Drop{});
    });
    thunder_ = weft::start({.name = "thunder"}, [] {
      const std::stop_token stop = weft::this_job::stop_token();
      while (weft::sleep_until({std::chrono::seconds{5}, stop}) != weft::WaitStatus::stopped) {
        std::puts("rumble");
      }
    });
  }

  // The unload hook. The behaviour has ended by now.
  ~Rain() { std::puts("the rain stops"); }

 private:
  weft::Async<void> thunder_;
};

WEFT_MODULE(Rain);
