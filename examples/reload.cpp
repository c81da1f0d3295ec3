// A host that runs a module, and would switch to any new build of it between frames.
#include <cstdio>

#include <weft/reload.hpp>

int main() {
  weft::Scheduler scheduler;
  weft::World world{{.scheduler = &scheduler}};
  weft::ModuleHost host{world, scheduler, WEFT_RAIN_MODULE};
  if (const weft::Result<void> loaded = host.load(); !loaded) {
    std::puts(loaded.error().message.c_str());
    return 1;
  }

  for (int frame = 0; frame < 60; ++frame) {
    if (const weft::Result<weft::ModuleChange> change = host.poll(); !change) {
      std::puts(change.error().message.c_str());  // the old build runs on
    }
    if (const weft::Result<void> ran = host.update(); !ran) {
      std::puts(ran.error().message.c_str());
    }
  }

  // A reload can also be asked for. The drops outlive it.
  return host.load() && world.size() == 60 ? 0 : 1;
}
