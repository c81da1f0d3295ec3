#pragma once

#include <weft/base/result.hpp>

#include "model.hpp"

namespace sandbox {

/// An eight-legged creature, with three gaits and a long tail on which berries grow. Its clips use every kind
/// of channel and interpolation.
weft::Result<Model> make_builtin_model();

}  // namespace sandbox
