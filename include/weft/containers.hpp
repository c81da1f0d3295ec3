// Containers with the standard library's interfaces, and two lists that many jobs may change at once.
#pragma once

#include <weft/containers/atomic_array.hpp>
#include <weft/containers/bitmap.hpp>
#include <weft/containers/flat_map.hpp>
#include <weft/containers/flat_set.hpp>
#include <weft/containers/small_vector.hpp>
#include <weft/containers/stable_vector.hpp>
