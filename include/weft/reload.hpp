// Game modules: shared libraries that a running program swaps for newer builds, keeping their state.
#pragma once

#include <weft/jobs.hpp>
#include <weft/level.hpp>
#include <weft/reload/module.hpp>
#include <weft/reload/module_host.hpp>
