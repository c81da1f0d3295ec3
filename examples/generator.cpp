// A fiber that hands out Fibonacci numbers, one for each resume.
#include <cstdio>
#include <utility>

#include <weft/fiber.hpp>

int main() {
  int value = 0;
  weft::Fiber numbers{[&value](weft::Fiber caller) {
    for (int next = 1; value < 50; value = std::exchange(next, next + value)) {
      caller = std::move(caller).resume();
    }
    return caller;  // the fiber to continue when this one ends
  }};

  while ((numbers = std::move(numbers).resume())) {
    std::printf("%d\n", value);
  }
  return value == 55 ? 0 : 1;
}
