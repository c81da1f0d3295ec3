#include <algorithm>
#include <cmath>
#include <random>

#include <gtest/gtest.h>
#include <glm/ext/matrix_transform.hpp>

#include "view/camera.hpp"

namespace weft::test {
namespace {

/// By the vertex shader's projection.
bool is_in_picture(const sandbox::View& view, glm::vec4 point) {
  const glm::vec3 seen = view.from_world * point;
  const glm::vec2 place = glm::abs(glm::vec2{seen} * view.focal);
  return std::max(place.x, place.y) < -seen.z && -seen.z < view.fade_end;
}

TEST(Frustum, KeepsEveryBoxWithACornerInThePictureAndFewOthers) {
  const sandbox::View view = look_at({.bounds = {{-5, 0, -5}, {5, 2, 5}}}, sandbox::Orbit{}, {960, 540});
  const glm::mat4 to_world =
      glm::scale(glm::rotate(glm::translate(glm::mat4{1}, {3, 1, 2}), 1.0f, {0, 1, 0}), {-2, 2, 2});
  const sandbox::Frustum frustum = sandbox::Frustum{view}.seen_from(to_world);

  std::mt19937 random{1};
  std::uniform_real_distribution<float> anywhere{-15, 15};
  int seen = 0;
  int kept = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const glm::vec3 corner{anywhere(random), anywhere(random), anywhere(random)};
    bool shows = false;
    for (int other = 0; other < 8; ++other) {
      shows |= is_in_picture(
          view, to_world * glm::vec4{corner + glm::vec3{other & 1, other >> 1 & 1, other >> 2}, 1});
    }
    const bool keeps = frustum.may_show({corner, corner + 1.0f});
    ASSERT_TRUE(keeps || !shows) << "trial " << trial;
    seen += shows ? 1 : 0;
    kept += keeps ? 1 : 0;
  }
  EXPECT_GT(seen, 500);
  EXPECT_LT(kept, seen + seen / 20);
}

}  // namespace
}  // namespace weft::test
