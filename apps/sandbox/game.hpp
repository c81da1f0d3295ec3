#pragma once

#include <cstddef>
#include <span>

#include <weft/jobs.hpp>

#include "crowd.hpp"
#include "report.hpp"

namespace sandbox {

/// The crowd, and the count of what has been put in it.
class Game {
 public:
  Game(weft::Scheduler& scheduler, Report& report) : crowd_{scheduler}, report_{report} {}

  /// Fails if `copies` of each model would make too many nodes.
  weft::Result<void> check_room(std::span<const Model> models, std::size_t copies) const;

  /// As Crowd::populate(), after check_room().
  void place(std::span<const Model> models, std::size_t copies, Tally& placed);

  Crowd& crowd() noexcept { return crowd_; }
  std::size_t instances() const noexcept { return report_.instances; }

 private:
  Crowd crowd_;
  Report& report_;
};

}  // namespace sandbox
