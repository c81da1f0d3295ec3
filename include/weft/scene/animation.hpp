// Keyframe animation as plain data, in the model of glTF 2.0.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <glm/vec4.hpp>

namespace weft {

/// The part of a Pose that a channel drives.
enum class AnimationPath : std::uint8_t { position, rotation, scale };

/// How a channel gets from one key to the next.
enum class Interpolation : std::uint8_t {
  step,          ///< holds each key until the next
  linear,        ///< a straight line; for rotations, the shortest arc at constant speed
  cubic_spline,  ///< a Hermite curve
};

/// The keys of one part of one node's pose.
struct AnimationChannel {
  /// An index into the nodes that the clip is played on.
  std::uint32_t node = 0;
  AnimationPath path = AnimationPath::position;
  Interpolation interpolation = Interpolation::linear;
  /// In seconds: at least one, all finite, none less than the one before.
  std::vector<float> times;
  /// One for each time; for a cubic spline three: in-tangent, value, out-tangent. All finite.
  /// A rotation is (x, y, z, w). A position or scale is (x, y, z), and w is ignored.
  std::vector<glm::vec4> values;
};

/// Channels that play together.
struct AnimationClip {
  std::string name;
  std::vector<AnimationChannel> channels;
};

}  // namespace weft
