// The chequered floor under a crowd.
#pragma once

#include <glm/mat4x4.hpp>

#include <weft/gltf.hpp>

namespace sandbox {

/// One node, with one square that reaches farther than the camera sees.
weft::gltf::Asset make_ground();

/// Puts the square under `target`. It moves by whole tiles, so the pattern stays where it is.
glm::mat4 place_ground(glm::vec3 target) noexcept;

}  // namespace sandbox
