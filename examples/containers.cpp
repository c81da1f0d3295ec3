// Indexes a few items by name and by trait, then lets two threads log the ones that they find.
#include <cstdio>
#include <string>
#include <thread>

#include <weft/containers.hpp>

using Traits = weft::Bitmap<128>;
constexpr std::size_t sharp = 3;
constexpr std::size_t heavy = 100;

int main() {
  weft::FlatMap<std::string, Traits> items;
  items["axe"].set(sharp).set(heavy);
  items["knife"].set(sharp);
  items["anvil"].set(heavy);

  weft::StableVector<std::string> log;
  const std::string& heading = log[log.push("found:")];  // no push will move it

  const auto search = [&](std::size_t trait) {
    weft::SmallVector<std::string, 4> names;  // up to four stay on the stack
    for (const auto& [name, traits] : items) {
      if (traits.test(trait)) {
        names.push_back(name);
      }
    }
    for (std::string& name : names) {
      log.push(std::move(name));
    }
  };
  std::thread other{search, heavy};
  search(sharp);
  other.join();

  const weft::FlatSet<std::string> distinct(log.begin() + 1, log.end());
  std::printf("%s %zu items\n", heading.c_str(), distinct.size());
  return log.size() == 5 && distinct.size() == 3 ? 0 : 1;
}
