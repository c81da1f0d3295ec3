#include "base/cpu_quota_linux.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

namespace weft::detail::os {
namespace {

constexpr unsigned unlimited = std::numeric_limits<unsigned>::max();

/// One group's own quota. "No limit" is written "max" in version 2, which reads as 0, and -1 in version 1.
unsigned quota_of(const std::filesystem::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (std::ifstream version_2{group / "cpu.max"}) {
    version_2 >> quota >> period;
  } else {
    std::ifstream{group / "cpu.cfs_quota_us"} >> quota;
    std::ifstream{group / "cpu.cfs_period_us"} >> period;
  }
  if (quota <= 0 || period <= 0) {
    return unlimited;
  }
  return static_cast<unsigned>(std::min<std::int64_t>((quota - 1) / period + 1, unlimited));
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::filesystem::path& membership,
                                  const std::filesystem::path& mount) {
  unsigned tightest = unlimited;
  std::ifstream lines{membership};
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    // In a container the mount's root is often the group itself, and the folders below it do not exist.
    std::filesystem::path group = controllers.empty() ? mount : mount / "cpu";
    tightest = std::min(tightest, quota_of(group));
    for (const std::filesystem::path& step : std::filesystem::path{path}.relative_path()) {
      group /= step;
      tightest = std::min(tightest, quota_of(group));
    }
  }
  return tightest == unlimited ? std::nullopt : std::optional{tightest};
}

}  // namespace weft::detail::os
