#pragma once

#include <weft/jobs.hpp>

#include "options.hpp"
#include "report.hpp"

namespace sandbox {

/// Loads the scenes and runs the frames, or throws. The calling thread only steers: it polls the window,
/// begins and presents each frame, and shows progress, and the workers do everything else.
Report simulate(weft::Scheduler& scheduler, const Options& options);

}  // namespace sandbox
