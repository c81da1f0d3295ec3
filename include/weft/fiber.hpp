// Stacks that can be suspended and resumed. Most programs want <weft/jobs.hpp>, which schedules them.
#pragma once

#include <weft/base.hpp>
#include <weft/fiber/fiber.hpp>
