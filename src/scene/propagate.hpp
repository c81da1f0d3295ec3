#pragma once

#include <weft/base/work_scheduler.hpp>

#include "scene/compose.hpp"
#include "scene/hierarchy.hpp"
#include "scene/rows.hpp"

namespace weft::detail {

/// Recomputes the world matrix of every dirty node and of its descendants, and leaves no node dirty.
/// The rows are settled.
void propagate(const Rows& rows, const Hierarchy& hierarchy, WorkScheduler* scheduler, Compose compose);

}  // namespace weft::detail
