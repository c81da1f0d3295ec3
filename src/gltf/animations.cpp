#include <algorithm>

#include "gltf/convert.hpp"

namespace weft::gltf::detail {
namespace {

/// Nothing for morph weights, and for what extensions animate.
std::optional<AnimationPath> convert_path(std::string_view path) {
  if (path == "translation") {
    return AnimationPath::position;
  }
  if (path == "rotation") {
    return AnimationPath::rotation;
  }
  if (path == "scale") {
    return AnimationPath::scale;
  }
  return std::nullopt;
}

Result<Interpolation> convert_interpolation(std::string_view interpolation) {
  if (interpolation == "STEP") {
    return Interpolation::step;
  }
  if (interpolation == "LINEAR") {
    return Interpolation::linear;
  }
  if (interpolation == "CUBICSPLINE") {
    return Interpolation::cubic_spline;
  }
  return error("glTF has no interpolation \"", excerpt(interpolation), "\"");
}

Result<void> check_keys(const AnimationChannel& channel) {
  const std::vector<float>& times = channel.times;
  if (times.empty()) {
    return error("it has no keys");
  }
  // Equal times break the specification too, but exporters write them for a jump, and their meaning is clear.
  if (const auto early = std::ranges::is_sorted_until(times); early != times.end()) {
    return error("its keys are out of order: key ", early - times.begin(), " is earlier than the one before");
  }
  const std::size_t per_key = channel.interpolation == Interpolation::cubic_spline ? 3 : 1;
  if (channel.values.size() != per_key * times.size()) {
    return error("its ", times.size(), " keys need ", per_key * times.size(), " values, but it has ",
                 channel.values.size());
  }
  if (channel.path == AnimationPath::rotation) {
    for (std::size_t key = 0; key < times.size(); ++key) {
      if (channel.values[key * per_key + per_key / 2] == glm::vec4{0}) {
        return error("the rotation at key ", key, " is zero, and should be a unit quaternion");
      }
    }
  }
  return {};
}

Result<AnimationChannel> read_keys(const tinygltf::AnimationSampler& sampler, std::uint32_t node,
                                   AnimationPath path, const Accessors& accessors) {
  const Result<Interpolation> interpolation = convert_interpolation(sampler.interpolation);
  WEFT_TRY(interpolation);
  Result<std::vector<float>> times = accessors.read<float>(sampler.input, ElementType::scalar);
  WEFT_TRY(times);
  Result<std::vector<glm::vec4>> values = accessors.read<glm::vec4>(
      sampler.output, path == AnimationPath::rotation ? ElementType::vec4 : ElementType::vec3);
  WEFT_TRY(values);

  AnimationChannel channel{node, path, *interpolation, *std::move(times), *std::move(values)};
  WEFT_TRY(check_keys(channel));
  return channel;
}

Result<AnimationClip> convert_animation(const tinygltf::Animation& animation, const Accessors& accessors) {
  AnimationClip clip{.name = animation.name, .channels = {}};
  for (const tinygltf::AnimationChannel& source : animation.channels) {
    const auto sampler = static_cast<std::size_t>(source.sampler);
    if (sampler >= animation.samplers.size()) {
      return error("a channel's sampler is ", sampler, ", which is out of range: it has ",
                   animation.samplers.size());
    }
    const std::optional<std::uint32_t> node = optional_index(source.target_node);
    const std::optional<AnimationPath> path = convert_path(source.target_path);
    if (!node || !path) {
      continue;
    }
    Result<AnimationChannel> channel = read_keys(animation.samplers[sampler], *node, *path, accessors);
    if (!channel) {
      return error_in("samplers", sampler, channel.error());
    }
    clip.channels.push_back(*std::move(channel));
  }
  return clip;
}

}  // namespace

Result<void> convert_animations(const tinygltf::Model& model, const Accessors& accessors, Asset& asset) {
  return convert_each(
      "animations", model.animations, asset.animations,
      [&](const tinygltf::Animation& animation) { return convert_animation(animation, accessors); });
}

}  // namespace weft::gltf::detail
