// Containers with the standard library's interfaces.
#pragma once

#include <weft/containers/bitmap.hpp>
#include <weft/containers/flat_map.hpp>
#include <weft/containers/flat_set.hpp>
#include <weft/containers/small_vector.hpp>
