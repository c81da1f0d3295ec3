#pragma once

#include <weft/gltf.hpp>

namespace sandbox {

/// An eight-legged creature, with a long tail and three gaits. Its clips use every kind of
/// channel and interpolation.
weft::gltf::Asset make_builtin_scene();

}  // namespace sandbox
