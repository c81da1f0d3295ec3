#include <cstdio>

#include <weft/jobs.hpp>

int main() {
  weft::Scheduler scheduler{{.workers = 2}};
  const int answer = scheduler.run([] { return 2 * weft::start([] { return 21; }).await(); });
  std::printf("the answer is %d\n", answer);
}
