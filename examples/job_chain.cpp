// Jobs that each start after the one before change shared state in order, with no lock and no waiting stack.
#include <array>
#include <string>
#include <vector>

#include <weft/jobs.hpp>

int main() {
  weft::Scheduler scheduler;
  std::string log;
  std::vector<weft::Async<void>> steps;
  weft::WorkId last;
  for (const char* step : {"load ", "link ", "show"}) {
    steps.push_back(scheduler.start({.after = std::array{last}}, [&log, step] { log += step; }));
    last = steps.back().id();
  }
  weft::when_all(steps);
  return log == "load link show" ? 0 : 1;
}
