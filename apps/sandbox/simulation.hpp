#pragma once

#include <weft/jobs.hpp>

#include "options.hpp"
#include "report.hpp"

namespace sandbox {

/// Loads the scenes and runs the frames. The calling thread only steers: it starts each frame, times it and
/// shows progress, and the workers do everything else.
weft::Result<Report> simulate(weft::Scheduler& scheduler, const Options& options);

}  // namespace sandbox
