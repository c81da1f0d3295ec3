#pragma once

#include <filesystem>
#include <optional>

namespace weft::detail::os {

/// The tightest CPU quota on a process's control groups and their ancestors, in cores, rounded up.
/// `membership` has the form of /proc/self/cgroup, and `mount` that of /sys/fs/cgroup, version 1 or 2.
std::optional<unsigned> cpu_quota(const std::filesystem::path& membership,
                                  const std::filesystem::path& mount);

}  // namespace weft::detail::os
