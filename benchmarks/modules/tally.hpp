#pragma once

#include <cstddef>

namespace bench {

inline constexpr std::size_t reloaded_entities = 100'000;

/// What the module's system found in its last run.
struct ReloadTally {
  int build = 0;
  std::size_t intact = 0;
};

}  // namespace bench
