#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace sandbox {

/// One line on standard error that is redrawn in place, and erased at the end of the scope. It appears only
/// on a terminal, and only once the work has taken long enough to wonder about. For the main thread.
class Progress {
 public:
  static constexpr std::chrono::milliseconds interval{200};

  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Shows "ACTIVITY DONE of TOTAL". Cheap enough to call every frame.
  void show(std::string_view activity, std::size_t done, std::size_t total);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + interval;
  std::size_t width_ = 0;
};

}  // namespace sandbox
