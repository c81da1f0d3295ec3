#pragma once

#include <string>

#include <weft/jobs.hpp>

#include "options.hpp"

namespace sandbox {

/// The JSON that --dump-pose prints: the triangle count and the world matrices of the one scene in `options`.
weft::Result<std::string> dump_pose(weft::Scheduler& scheduler, const Options& options);

}  // namespace sandbox
