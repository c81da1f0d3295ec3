#include <cmath>

#include <glm/gtc/type_ptr.hpp>

#include "gltf/convert.hpp"

namespace weft::gltf::detail {
namespace {

Result<Wrap> convert_wrap(int wrap) {
  switch (wrap) {
    case TINYGLTF_TEXTURE_WRAP_REPEAT:
      return Wrap::repeat;
    case TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT:
      return Wrap::mirrored_repeat;
    case TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE:
      return Wrap::clamp_to_edge;
    default:
      return error("glTF has no wrapping mode ", wrap);
  }
}

Result<std::pair<Filter, MipmapFilter>> convert_filter(int filter) {
  switch (filter) {
    case TINYGLTF_TEXTURE_FILTER_NEAREST:
      return std::pair{Filter::nearest, MipmapFilter::none};
    case TINYGLTF_TEXTURE_FILTER_LINEAR:
      return std::pair{Filter::linear, MipmapFilter::none};
    case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST:
      return std::pair{Filter::nearest, MipmapFilter::nearest};
    case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST:
      return std::pair{Filter::linear, MipmapFilter::nearest};
    case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR:
      return std::pair{Filter::nearest, MipmapFilter::linear};
    case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR:
    case -1:  // the file leaves it open
      return std::pair{Filter::linear, MipmapFilter::linear};
    default:
      return error("glTF has no filter ", filter);
  }
}

Result<Sampler> convert_sampler(const tinygltf::Sampler& sampler) {
  const auto magnify = convert_filter(sampler.magFilter);
  WEFT_TRY(magnify);
  const auto minify = convert_filter(sampler.minFilter);
  WEFT_TRY(minify);
  const Result<Wrap> wrap_u = convert_wrap(sampler.wrapS);
  WEFT_TRY(wrap_u);
  const Result<Wrap> wrap_v = convert_wrap(sampler.wrapT);
  WEFT_TRY(wrap_v);
  return Sampler{magnify->first, minify->first, minify->second, *wrap_u, *wrap_v};
}

Result<AlphaMode> convert_alpha_mode(std::string_view mode) {
  if (mode == "OPAQUE") {
    return AlphaMode::opaque;
  }
  if (mode == "MASK") {
    return AlphaMode::mask;
  }
  if (mode == "BLEND") {
    return AlphaMode::blend;
  }
  return error("glTF has no alphaMode \"", excerpt(mode), "\"");
}

/// A member of a texture's KHR_texture_transform, or null.
const tinygltf::Value* transform_member(const tinygltf::TextureInfo& use, const std::string& name) {
  const auto found = use.extensions.find("KHR_texture_transform");
  return found != use.extensions.end() && found->second.Has(name) ? &found->second.Get(name) : nullptr;
}

glm::mat3x2 texture_transform(const tinygltf::TextureInfo& use) {
  const auto pair_or = [&](const std::string& name, double absent) {
    const tinygltf::Value* const pair = transform_member(use, name);
    return pair ? glm::dvec2{pair->Get(0).GetNumberAsDouble(), pair->Get(1).GetNumberAsDouble()}
                : glm::dvec2{absent};
  };
  const tinygltf::Value* const rotation = transform_member(use, "rotation");
  const double angle = rotation ? rotation->GetNumberAsDouble() : 0;
  const glm::dvec2 scale = pair_or("scale", 1);
  // V points down the image, so a counter-clockwise turn takes U towards -V.
  return glm::dmat3x2{scale.x * glm::dvec2{std::cos(angle), -std::sin(angle)},
                      scale.y * glm::dvec2{std::sin(angle), std::cos(angle)}, pair_or("offset", 0)};
}

std::optional<Texture> convert_texture(const tinygltf::TextureInfo& use, const tinygltf::Model& model,
                                       const std::vector<Sampler>& samplers) {
  if (use.index < 0) {
    return std::nullopt;
  }
  const tinygltf::Texture& texture = at(model.textures, use.index);
  if (texture.source < 0) {
    return std::nullopt;  // only an optional extension gives it an image
  }
  return Texture{.image = static_cast<std::uint32_t>(texture.source),
                 .sampler = texture.sampler >= 0 ? at(samplers, texture.sampler) : Sampler{},
                 .transform = texture_transform(use)};
}

}  // namespace

int texcoord_set(const tinygltf::Material& material) {
  const tinygltf::TextureInfo& use = material.pbrMetallicRoughness.baseColorTexture;
  const tinygltf::Value* const replacement = transform_member(use, "texCoord");
  return replacement ? replacement->GetNumberAsInt() : use.texCoord;
}

Result<void> convert_materials(const tinygltf::Model& model, Asset& asset) {
  std::vector<Sampler> samplers;
  WEFT_TRY(convert_each("samplers", model.samplers, samplers, convert_sampler));

  const auto convert_material = [&](const tinygltf::Material& material) -> Result<Material> {
    const Result<AlphaMode> alpha_mode = convert_alpha_mode(material.alphaMode);
    WEFT_TRY(alpha_mode);
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    return Material{.name = material.name,
                    .base_color = glm::make_vec4(pbr.baseColorFactor.data()),
                    .base_color_texture = convert_texture(pbr.baseColorTexture, model, samplers),
                    .alpha_mode = *alpha_mode,
                    .alpha_cutoff = static_cast<float>(material.alphaCutoff),
                    .double_sided = material.doubleSided,
                    .unlit = material.extensions.contains("KHR_materials_unlit")};
  };
  return convert_each("materials", model.materials, asset.materials, convert_material);
}

}  // namespace weft::gltf::detail
