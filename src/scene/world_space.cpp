// The calls of Transform that go between world space and a parent's. They work in double precision, and use
// only arithmetic and square roots, which round the same way on every platform.
#include <weft/scene/transform.hpp>

#include <cmath>
#include <limits>

#include <glm/gtc/matrix_inverse.hpp>

#include "scene/factor.hpp"
#include "scene/graph_core.hpp"

namespace weft {
namespace {

using detail::Node;

/// Null for a root.
const Node* living_parent(const Node& node) noexcept {
  return detail::GraphCore::of(node).hierarchy.living_parent(node);
}

bool fits_floats(const glm::dvec3& v) noexcept {
  return glm::all(glm::lessThanEqual(glm::abs(v), glm::dvec3{std::numeric_limits<float>::max()}));
}

Error not_finite() { return {"the node's local values would not be finite"}; }

glm::dmat4 matrix_of(const Pose& pose) noexcept {
  glm::dmat4 matrix = glm::mat4_cast(glm::dquat{pose.rotation});
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= pose.scale[axis];
  }
  matrix[3] = {pose.position, 1};
  return matrix;
}

Result<glm::dmat4> space_to_world(const Node* parent) {
  if (!parent) {
    return glm::dmat4{1};
  }
  if (detail::Nursery::holds(*parent)) {
    return Error{"the parent has no world matrix yet: it was created after the last update"};
  }
  return glm::dmat4{parent->row->worlds[parent->slot]};
}

Result<glm::dmat4> world_to_space(const Node* parent) {
  Result<glm::dmat4> world = space_to_world(parent);
  if (!world) {
    return world;
  }
  // Below a flattened ancestor the volume is not quite zero, but whatever rounding left.
  const glm::dmat3 axes{*world};
  const double box = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
  if (std::abs(glm::determinant(axes)) > 1e-6 * box) {
    return glm::affineInverse(*world);
  }
  return Error{"the parent's world matrix has no inverse: a scale is zero, or a value is not finite"};
}

/// The pose under `parent` that gives `world`, with the signs of `scale` where it can have them.
Result<Pose> pose_under(const Node* parent, const glm::dmat4& world, glm::vec3 scale) {
  const Result<glm::dmat4> inverse = world_to_space(parent);
  if (!inverse) {
    return inverse.error();
  }
  const glm::dmat4 local = *inverse * world;
  const glm::dmat3 columns{local};
  const glm::dvec3 lengths{glm::length(columns[0]), glm::length(columns[1]), glm::length(columns[2])};
  if (!fits_floats(lengths) || !fits_floats(local[3])) {
    return not_finite();
  }
  const detail::Factors factors = detail::factor(columns, scale);
  for (int i = 0; i < 3; ++i) {
    // The second term is for an axis so short that it is mostly the rounding of the others.
    const double slack = 1e-4 * lengths[i] + 1e-6 * glm::length(lengths);
    if (glm::distance(columns[i], factors.scale[i] * factors.axes[i]) > slack) {
      return Error{
          "no position, rotation and scale give that world pose: the node would have to shear, because it is "
          "turned against an ancestor with an uneven scale"};
    }
  }
  return Pose{glm::vec3{local[3]}, glm::quat{glm::quat_cast(factors.axes)}, factors.scale};
}

Result<Pose> same_place_under(const Node* parent, const Node& node) {
  const Pose& pose = node.row->poses[node.slot];
  const Node* old_parent = living_parent(node);
  if (old_parent == parent) {
    return pose;
  }
  const Result<glm::dmat4> to_world = space_to_world(old_parent);
  if (!to_world) {
    return to_world.error();
  }
  return pose_under(parent, *to_world * matrix_of(pose), pose.scale);
}

}  // namespace

glm::quat Transform::world_rotation() const noexcept {
  return glm::quat{glm::quat_cast(detail::factor(glm::mat3{world_matrix()}).axes)};
}

glm::vec3 Transform::world_scale() const noexcept { return detail::factor(glm::mat3{world_matrix()}).scale; }

Result<void> Transform::set_world_position(glm::vec3 position) {
  const Result<glm::dmat4> inverse = world_to_space(living_parent(node()));
  if (!inverse) {
    return inverse.error();
  }
  const glm::dvec3 in_parent = *inverse * glm::dvec4{position, 1};
  if (!fits_floats(in_parent)) {
    return not_finite();
  }
  set_position(in_parent);
  return {};
}

Result<void> Transform::set_world_pose(const Pose& pose) {
  const Result<Pose> in_parent = pose_under(living_parent(node()), matrix_of(pose), pose.scale);
  if (!in_parent) {
    return in_parent.error();
  }
  set_pose(*in_parent);
  return {};
}

Result<void> Transform::look_at(glm::vec3 target, glm::vec3 up) {
  const Result<glm::dmat4> inverse = world_to_space(living_parent(node()));
  if (!inverse) {
    return inverse.error();
  }
  // Aiming in the parent's space is right whatever that mirrors or shears: it keeps lines and planes.
  const glm::dvec3 back = glm::dvec3{position()} - glm::dvec3{*inverse * glm::dvec4{target, 1}};
  const glm::dvec3 upward = *inverse * glm::dvec4{up, 0};
  const glm::dvec3 right = glm::cross(upward, back);
  if (!fits_floats(back) || !fits_floats(upward)) {
    return not_finite();
  }
  if (glm::length(back) <= 1e-6 * glm::length(position())) {
    return Error{"a node cannot look at the point where it is"};
  }
  if (glm::length(right) <= 1e-6 * glm::length(upward) * glm::length(back)) {
    return Error{"a node cannot look along its up direction, and that cannot be zero"};
  }
  const glm::dvec3 x = glm::normalize(right);
  const glm::dvec3 z = glm::normalize(back);
  set_rotation(glm::quat{glm::quat_cast(glm::dmat3{x, glm::cross(z, x), z})});
  return {};
}

Result<void> Transform::set_parent_keeping_world(const Transform& parent) {
  detail::GraphCore::of(node()).check_owns(parent.node());
  const Result<Pose> pose = same_place_under(parent.node_, *node_);
  if (!pose) {
    return pose.error();
  }
  Result<void> moved = set_parent(parent);
  if (moved) {
    set_pose(*pose);
  }
  return moved;
}

Result<void> Transform::clear_parent_keeping_world() {
  const Result<Pose> pose = same_place_under(nullptr, node());
  if (!pose) {
    return pose.error();
  }
  Result<void> moved = detail::GraphCore::of(*node_).reparent(*node_, nullptr);
  if (moved) {
    set_pose(*pose);
  }
  return moved;
}

}  // namespace weft
