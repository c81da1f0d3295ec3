#include "frame_times.hpp"

#include <algorithm>

namespace sandbox {

void FrameTimes::mark() {
  if (marks_ > most_kept) {
    times_[count() % most_kept] = milliseconds_since(last_);
  } else if (marks_ != 0) {
    times_.push_back(milliseconds_since(last_));
  }
  last_ = std::chrono::steady_clock::now();
  ++marks_;
}

double FrameTimes::percentile(std::size_t percent) const {
  if (times_.empty()) {
    return 0;
  }
  std::vector<double> sorted = times_;
  std::ranges::sort(sorted);
  return sorted[(sorted.size() * percent + 99) / 100 - 1];
}

}  // namespace sandbox
