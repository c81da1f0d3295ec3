#include <cstdio>

#include <weft/jobs/scheduler.hpp>
#include <weft/reload/module_host.hpp>

int main(int count, char** arguments) {
  weft::Scheduler scheduler{{.workers = 1}};
  weft::World world;
  weft::ModuleHost host{world, scheduler, arguments[count - 1]};
  for (int round = 0; round < 2; ++round) {
    if (const weft::Result<void> loaded = host.load(); !loaded) {
      std::puts(loaded.error().message.c_str());
      return 1;
    }
  }
  std::printf("the module made %zu entities\n", world.size());
}
