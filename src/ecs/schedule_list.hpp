#pragma once

#include <memory>
#include <vector>

#include "base/polite_lock.hpp"

namespace weft {
class Schedule;
}

namespace weft::detail {

/// The schedules of one world, so that a module's systems can be found when it is unloaded.
class ScheduleList {
 public:
  ScheduleList() = default;
  ScheduleList(const ScheduleList&) = delete;
  ScheduleList& operator=(const ScheduleList&) = delete;
  ~ScheduleList();

  void add(Schedule& schedule);
  void remove(Schedule& schedule) noexcept;
  void remove_systems_of(const char* module, std::vector<std::shared_ptr<void>>& removed);

 private:
  PoliteLock lock_;
  std::vector<Schedule*> schedules_;
};

}  // namespace weft::detail
