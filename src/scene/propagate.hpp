#pragma once

#include <cstdint>

#include <weft/base/work_scheduler.hpp>

#include "scene/compose.hpp"
#include "scene/hierarchy.hpp"
#include "scene/rows.hpp"

namespace weft::detail {

struct Propagation {
  WorkScheduler* scheduler;
  Compose compose;
  /// The number of this update, which is noted with each matrix for the readers of changes.
  std::uint64_t update;
};

/// Recomputes the world matrix of every dirty node and of its descendants, and leaves no node dirty.
/// The rows are settled.
void propagate(const Rows& rows, const Hierarchy& hierarchy, const Propagation& run);

}  // namespace weft::detail
