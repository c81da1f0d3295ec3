// Reflection, and what it makes possible: saving, loading, rolling back and merging worlds.
#pragma once

#include <weft/ecs.hpp>
#include <weft/snapshot/checkpoint.hpp>
#include <weft/snapshot/json.hpp>
#include <weft/snapshot/merge.hpp>
#include <weft/snapshot/reflect.hpp>
#include <weft/snapshot/save.hpp>
#include <weft/snapshot/type_shape.hpp>
#include <weft/snapshot/value.hpp>
