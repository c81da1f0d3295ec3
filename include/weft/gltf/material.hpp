// The base colour of surfaces: factors, textures and their images.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/vec4.hpp>

namespace weft::gltf {

/// A decoded picture. One that no material uses as its base colour is not read, and is 0 by 0.
struct Image {
  std::string name;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Four bytes a pixel (sRGB red, green and blue, then linear alpha), the top row first.
  std::vector<std::uint8_t> pixels;
};

enum class Filter : std::uint8_t { nearest, linear };
enum class MipmapFilter : std::uint8_t { none, nearest, linear };
enum class Wrap : std::uint8_t { repeat, mirrored_repeat, clamp_to_edge };

/// How an image is looked up. What the file leaves open has the value given here.
struct Sampler {
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  MipmapFilter mipmap = MipmapFilter::linear;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;

  friend bool operator==(const Sampler&, const Sampler&) = default;
};

/// An image as a material uses it.
struct Texture {
  /// An index into Asset::images.
  std::uint32_t image = 0;
  Sampler sampler;
  /// The image is looked up at `transform * glm::vec3{texcoord, 1}`.
  glm::mat3x2 transform{1};
};

enum class AlphaMode : std::uint8_t {
  opaque,  ///< alpha is ignored
  mask,    ///< what has an alpha below the cutoff is not drawn
  blend,
};

struct Material {
  std::string name;
  /// Linear RGBA, to be multiplied with the texture and the vertex colour.
  glm::vec4 base_color{1, 1, 1, 1};
  std::optional<Texture> base_color_texture;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  /// The base colour is shown as it is, with no lighting.
  bool unlit = false;
};

}  // namespace weft::gltf
