#include "view/camera.hpp"

#include <cmath>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>

namespace sandbox {
namespace {

/// The tangent of half the angle that the picture's shorter side spans.
constexpr float half_view = 0.36f;
/// How much of the picture the subject's box may fill.
constexpr float fill = 0.92f;
/// How wide a piece of a larger crowd is framed, in metres.
constexpr float close_up_width = 14;

glm::mat4 rotation_of(const Orbit& orbit) {
  return glm::rotate(glm::rotate(glm::mat4{1}, orbit.pitch, {1, 0, 0}), -orbit.yaw, {0, 1, 0});
}

glm::vec3 half_size_to_frame(const Subject& subject) {
  const Box& bounds = subject.bounds;
  const glm::vec3 half = bounds.finite() ? bounds.half_size() : glm::vec3{0};
  if (glm::length(half) < 1e-4f) {
    return glm::vec3{1};  // nothing, or a point
  }
  return subject.is_crowd && is_too_wide(bounds) ? glm::min(half, close_up_width / 2) : half;
}

/// The least distance from a box's centre at which all its corners are in the picture.
float distance_to_fit(glm::vec3 half, const glm::mat4& rotation, glm::vec2 focal) {
  float distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 side{corner & 1, (corner >> 1) & 1, corner >> 2};
    const glm::vec3 seen = rotation * glm::vec4{half * (2.0f * side - 1.0f), 0};
    const glm::vec2 depth = glm::abs(glm::vec2{seen}) * focal / fill;
    distance = std::max(distance, std::max(depth.x, depth.y) + seen.z);
  }
  return distance;
}

}  // namespace

void Orbit::steer(glm::vec2 drag, float scroll) noexcept {
  constexpr float half_turn = std::numbers::pi_v<float>;
  yaw = std::remainder(yaw - drag.x * half_turn, 2 * half_turn);
  pitch = std::clamp(pitch + drag.y * half_turn, -half_turn / 2, half_turn / 2);
  zoom = std::clamp(zoom * std::pow(0.85f, scroll), 0.02f, 20.0f);
}

View look_at(const Subject& subject, const Orbit& orbit, Size size) noexcept {
  const glm::vec2 pixels{size.width, size.height};
  const glm::vec2 focal = std::min(pixels.x, pixels.y) / pixels / half_view;
  const glm::vec3 centre = subject.bounds.finite() ? subject.bounds.centre() : glm::vec3{0};
  const glm::vec3 half = half_size_to_frame(subject);

  // Fitted from the default side, so that the distance holds while the user orbits.
  const float distance = distance_to_fit(half, rotation_of(Orbit{}), focal) * orbit.zoom;
  const float reach = glm::length(half) * std::max(1.0f, orbit.zoom);
  const glm::mat4 from_subject =
      glm::translate(glm::translate(glm::mat4{1}, {0, 0, -distance}) * rotation_of(orbit), -centre);
  return {.size = size,
          .from_world = from_subject * glm::inverse(subject.to_world),
          .target = subject.to_world * glm::vec4{centre, 1},
          .focal = focal,
          .z_near = distance / 100,
          .fade_begin = distance + reach,
          .fade_end = distance + 2.5f * reach,
          .up = from_subject[1],
          .to_sun = from_subject * glm::normalize(glm::vec4{-0.3f, 0.8f, 0.6f, 0})};
}

Frustum::Frustum(const View& view) noexcept
    : planes_{{{0, 0, 1, view.fade_end},
               {view.focal.x, 0, -1, 0},
               {-view.focal.x, 0, -1, 0},
               {0, view.focal.y, -1, 0},
               {0, -view.focal.y, -1, 0}}} {
  for (glm::vec4& plane : planes_) {
    plane = plane * view.from_world;
  }
}

}  // namespace sandbox
