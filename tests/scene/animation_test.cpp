#include <limits>
#include <numbers>
#include <span>

#include "scene/support.hpp"

namespace weft::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = std::numeric_limits<float>::infinity();

glm::vec4 key(glm::quat q) { return {q.x, q.y, q.z, q.w}; }
glm::vec4 about_z(float angle) { return key(glm::angleAxis(angle, glm::vec3{0, 0, 1})); }
glm::vec4 along_x(float x) { return {x, 0, 0, 0}; }

/// How far apart two rotations are, whichever sign each has.
float gap(glm::quat actual, glm::vec4 expected) {
  return std::min(glm::distance(key(actual), expected), glm::distance(key(actual), -expected));
}

class Animation : public testing::Test {
 protected:
  Animation() {
    std::ranges::generate(nodes, [&] { return graph.create(); });
  }

  /// The pose of node 0 after a clip of one channel has been applied.
  Pose play(const AnimationChannel& channel, float time) {
    CompiledClip::compile({"clip", {channel}})->apply(time, nodes);
    return nodes[0].pose();
  }

  SceneGraph graph;
  std::vector<Transform> nodes = std::vector<Transform>(11);
};
using AnimationDeathTest = Animation;

TEST_F(Animation, AStepHoldsEachKeyUntilTheNext) {
  const AnimationChannel channel{
      0, AnimationPath::scale, Interpolation::step, {0, 1, 2}, {along_x(5), along_x(6), along_x(7)}};
  EXPECT_EQ(play(channel, 0.999f).scale.x, 5);
  EXPECT_EQ(play(channel, 1).scale.x, 6);
  EXPECT_EQ(play(channel, 2).scale.x, 7);
}

TEST_F(Animation, LinearKeysAreFoundAmongAnyNumberOfUnevenTimes) {
  AnimationChannel channel{0, AnimationPath::position, Interpolation::linear, {0}, {along_x(0)}};
  for (int count = 1; count < 20; ++count) {
    channel.times.push_back(static_cast<float>(count * count));
    channel.values.push_back(along_x(static_cast<float>(count)));
    for (std::size_t i = 0; i + 1 < channel.times.size(); ++i) {
      const float quarter = channel.times[i] + (channel.times[i + 1] - channel.times[i]) / 4;
      ASSERT_EQ(play(channel, quarter).position.x, static_cast<float>(i) + 0.25f);
    }
  }
}

TEST_F(Animation, TwoKeysAtOneTimeAreAJump) {
  const AnimationChannel channel{0,
                                 AnimationPath::position,
                                 Interpolation::linear,
                                 {0, 1, 1, 2},
                                 {along_x(0), along_x(2), along_x(10), along_x(12)}};
  EXPECT_EQ(play(channel, 0.5f).position.x, 1);
  EXPECT_EQ(play(channel, 1).position.x, 10);
}

TEST_F(Animation, EveryKindOfChannelClampsAtItsEnds) {
  const glm::vec4 tangent = along_x(50);
  const std::vector<AnimationChannel> channels{
      {0, AnimationPath::position, Interpolation::step, {1, 2}, {along_x(3), along_x(4)}},
      {0, AnimationPath::position, Interpolation::linear, {1, 2}, {along_x(3), along_x(4)}},
      {0,
       AnimationPath::position,
       Interpolation::cubic_spline,
       {1, 2},
       {tangent, along_x(3), tangent, tangent, along_x(4), tangent}}};
  for (const AnimationChannel& channel : channels) {
    EXPECT_EQ(play(channel, 0.5f).position.x, 3);
    EXPECT_EQ(play(channel, 2.5f).position.x, 4);
    EXPECT_EQ(play(channel, -infinity).position.x, 3);
    EXPECT_EQ(play(channel, infinity).position.x, 4);
  }
}

TEST_F(Animation, ASplineReproducesACubic) {
  // x = t^3, whose slope is 3 t^2. The outer tangents are never used.
  const AnimationChannel channel{
      0,
      AnimationPath::position,
      Interpolation::cubic_spline,
      {1, 3},
      {along_x(99), along_x(1), along_x(3), along_x(27), along_x(27), along_x(99)}};
  for (const float t : {1.25f, 2.0f, 2.9f}) {
    EXPECT_NEAR(play(channel, t).position.x, t * t * t, 1e-5);
  }
}

TEST_F(Animation, RotationsTakeTheShortArcAtConstantSpeed) {
  const AnimationChannel channel{0,
                                 AnimationPath::rotation,
                                 Interpolation::linear,
                                 {0, 1, 2},
                                 {about_z(0), about_z(1.5f * pi), about_z(pi)}};
  EXPECT_LT(gap(play(channel, 0.25f).rotation, about_z(-pi / 8)), 1e-6);
  EXPECT_LT(gap(play(channel, 1.25f).rotation, about_z(-5 * pi / 8)), 1e-6);
}

TEST_F(Animation, HalfATurnGoesTheWayThatItsKeysWereWritten) {
  for (const float sign : {1.0f, -1.0f}) {
    const AnimationChannel channel{0,
                                   AnimationPath::rotation,
                                   Interpolation::linear,
                                   {-1, 0, 1},
                                   {{0, 0, 0, -1}, {0, 0, 0, 1}, {0, 0, sign, 0}}};
    EXPECT_LT(gap(play(channel, 0.5f).rotation, about_z(sign * pi / 2)), 1e-6);
  }
}

TEST_F(Animation, ManyChannelsAtOnceMatchAnExactSlerp) {
  std::mt19937 random{4};
  for (int round = 0; round < 100; ++round) {
    AnimationClip clip;
    std::vector<std::pair<glm::dquat, glm::dquat>> arcs;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      const glm::quat from = random_rotation(random);
      const glm::quat nudged =
          glm::normalize(from + random_rotation(random) * 1e-4f * static_cast<float>(node));
      const glm::quat to = node < 3 ? nudged : random_rotation(random);
      clip.channels.push_back(
          {node, AnimationPath::rotation, Interpolation::linear, {0, 1}, {key(from), key(to)}});
      arcs.emplace_back(glm::normalize(glm::dquat{from}), glm::normalize(glm::dquat{to}));
    }
    const float time = static_cast<float>(round) / 99;
    CompiledClip::compile(clip)->apply(time, nodes);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      const glm::quat exact{glm::slerp(arcs[node].first, arcs[node].second, double{time})};
      ASSERT_LT(gap(nodes[node].rotation(), key(exact)), 1e-6) << "round " << round << ", node " << node;
    }
  }
}

TEST_F(Animation, RotationsComeOutWithUnitLength) {
  const glm::vec4 zero{0};
  const glm::vec4 a = about_z(0) * 2.0f;
  const glm::vec4 b = about_z(1) * 2.0f;
  const AnimationPath path = AnimationPath::rotation;
  EXPECT_LT(gap(play({0, path, Interpolation::step, {0}, {b}}, 0).rotation, about_z(1)), 1e-6);
  EXPECT_LT(gap(play({0, path, Interpolation::linear, {0, 2}, {a, b}}, 1).rotation, about_z(0.5f)), 1e-6);
  EXPECT_LT(
      gap(play({0, path, Interpolation::cubic_spline, {0, 2}, {zero, a, zero, zero, b, zero}}, 1).rotation,
          about_z(0.5f)),
      1e-6);
  EXPECT_EQ(play({0, path, Interpolation::cubic_spline, {0, 2}, {zero, b, zero, zero, -b, zero}}, 1).rotation,
            Pose{}.rotation);
}

TEST_F(Animation, ChannelsKeepTheirOwnTimesAndLeaveTheRestAlone) {
  nodes[1].set_scale({9, 9, 9});
  const Result<CompiledClip> clip = CompiledClip::compile(
      {"clip",
       {{1, AnimationPath::position, Interpolation::linear, {2, 6}, {along_x(0), along_x(4)}},
        {2, AnimationPath::position, Interpolation::linear, {0, 1}, {along_x(0), along_x(7)}},
        {2, AnimationPath::scale, Interpolation::step, {2, 6}, {along_x(5), along_x(6)}}}});
  ASSERT_TRUE(clip);
  EXPECT_EQ(clip->duration(), 6);
  clip->apply(3, nodes);
  EXPECT_EQ(nodes[0].pose(), Pose{});
  EXPECT_EQ(nodes[1].pose(), (Pose{.position = {1, 0, 0}, .scale = {9, 9, 9}}));
  EXPECT_EQ(nodes[2].pose(), (Pose{.position = {7, 0, 0}, .scale = {5, 0, 0}}));
}

TEST_F(Animation, AFaultyChannelIsNamedWithItsFault) {
  const glm::vec4 v{1};
  const AnimationChannel good{0, AnimationPath::position, Interpolation::linear, {0}, {v}};
  const auto fault = [&](Interpolation interpolation, std::vector<float> times,
                         std::vector<glm::vec4> values) {
    const AnimationChannel bad{1, AnimationPath::position, interpolation, std::move(times),
                               std::move(values)};
    return CompiledClip::compile({"walk", {good, bad}}).error().message;
  };
  const std::string place = "channel 1 of animation 'walk' ";
  EXPECT_EQ(fault(Interpolation::step, {}, {}), place + "has no keys");
  EXPECT_EQ(fault(Interpolation::step, {1, 0}, {v, v}), place + "has times out of order");
  EXPECT_EQ(fault(Interpolation::step, {infinity}, {v}), place + "has a time that is not finite");
  EXPECT_EQ(fault(Interpolation::step, {0}, {along_x(infinity)}), place + "has a value that is not finite");
  EXPECT_TRUE(fault(Interpolation::cubic_spline, {0}, {v}).starts_with(place + "needs one value"));
  EXPECT_TRUE(
      CompiledClip::compile({"walk", {good, good}}).error().message.starts_with(place + "drives the same"));
}

TEST_F(AnimationDeathTest, PlayingNeedsEveryNodeAndATime) {
  const Result<CompiledClip> clip =
      CompiledClip::compile({"clip", {{3, AnimationPath::scale, Interpolation::step, {0}, {along_x(1)}}}});
  EXPECT_DEATH(clip->apply(0, std::span{nodes}.first(3)), "weft: a clip needs a Transform");
  EXPECT_DEATH(clip->apply(std::numeric_limits<float>::quiet_NaN(), nodes), "weft: .*time that is a number");
}

}  // namespace
}  // namespace weft::test
