#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

#include "view/box.hpp"

namespace sandbox {

/// Of a picture, in pixels.
struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool empty() const noexcept { return width == 0 || height == 0; }
  friend bool operator==(const Size&, const Size&) = default;
};

/// Where the user has put the camera, relative to its subject. By default, a little above and to one side.
struct Orbit {
  float yaw = 0.5f;
  float pitch = 0.35f;
  /// Times the distance at which the subject fills the picture.
  float zoom = 1;

  /// `drag` is in heights of the window, and `scroll` in notches of the wheel.
  void steer(glm::vec2 drag, float scroll) noexcept;
};

/// What the camera is to show.
struct Subject {
  /// Rigid. The subject's front is +z, and the sun keeps its place in this frame.
  glm::mat4 to_world{1};
  /// In that frame.
  Box bounds;
  bool is_crowd = false;
};

/// One frame's camera. View space has x to the right, y up, and the eye looking down -z.
struct View {
  Size size;
  glm::mat4 from_world{1};
  /// The middle of the subject, in the world.
  glm::vec3 target{0, 0, 0};
  /// From x and y in view space, at a depth of one, to the range from -1 to 1.
  glm::vec2 focal{1, 1};
  float z_near = 0;
  /// Things fade into the background between these depths, and are culled past the second.
  float fade_begin = 0;
  float fade_end = 0;
  // In view space.
  glm::vec3 up{0, 1, 0};
  glm::vec3 to_sun{0, 1, 0};
};

/// Whether a subject is wider than a square of about a hundred copies.
inline bool is_too_wide(const Box& bounds) noexcept {
  return std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) > 48;
}

/// Frames the subject, or the middle of a crowd that is too wide.
View look_at(const Subject& subject, const Orbit& orbit, Size size) noexcept;

/// The part of the world that a view shows.
class Frustum {
 public:
  explicit Frustum(const View& view) noexcept;

  /// The same part of the world, for boxes in the space that `to_world` starts from.
  Frustum seen_from(const glm::mat4& to_world) const noexcept {
    Frustum moved = *this;
    for (glm::vec4& plane : moved.planes_) {
      plane = plane * to_world;
    }
    return moved;
  }

  /// True for every box that reaches inside, and for a few that lie just outside an edge.
  bool may_show(const Box& box) const noexcept {
    const glm::vec3 centre = box.centre();
    const glm::vec3 half = box.half_size();
    return std::ranges::all_of(planes_, [&](const glm::vec4& plane) {
      const glm::vec3 inward{plane};
      return glm::dot(inward, centre) + glm::dot(glm::abs(inward), half) + plane.w >= 0;
    });
  }

 private:
  /// The four sides meet at the eye, which leaves little for a near plane to reject.
  std::array<glm::vec4, 5> planes_;
};

}  // namespace sandbox
