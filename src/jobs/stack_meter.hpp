#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include <weft/base/platform.hpp>
#include <weft/jobs/scheduler.hpp>

#include "jobs/runtime.hpp"

namespace weft::detail {

/// The deepest stack use seen for each job name.
class StackMeter {
 public:
  WEFT_COLD void record(const char* name, std::size_t bytes) {
    const std::string_view kept = JobRuntime::instance().images.lasting(name);
    const std::scoped_lock lock{mutex_};
    std::size_t& deepest = deepest_[kept];
    deepest = std::max(deepest, bytes);
  }

  std::vector<StackUse> report() {
    const std::scoped_lock lock{mutex_};
    std::vector<StackUse> uses;
    uses.reserve(deepest_.size());
    for (const auto& [name, bytes] : deepest_) {
      uses.push_back({name, bytes});
    }
    std::ranges::sort(uses, [](const StackUse& a, const StackUse& b) { return a.bytes > b.bytes; });
    return uses;
  }

 private:
  std::mutex mutex_;
  std::map<std::string_view, std::size_t> deepest_;
};

}  // namespace weft::detail
