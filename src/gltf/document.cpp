// tinygltf takes a value of the wrong type for an absent one, cuts indices to 32 bits, drops some entries
// that it cannot read, and recurses through `extras`. So it is given only JSON that already fits Weft's
// schema.

#include "gltf/document.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "gltf/budget.hpp"
#include "gltf/errors.hpp"
#include "gltf/json.hpp"

namespace weft::gltf::detail {
namespace {

constexpr std::array<std::string_view, 3> known_extensions{"KHR_materials_unlit", "KHR_mesh_quantization",
                                                           "KHR_texture_transform"};

/// The entries of an object's list, which may be absent.
std::span<Json> entries(Json& object, std::string_view list) {
  const auto found = object.find(list);
  return found != object.end() ? found->get_ref<Json::array_t&>() : std::span<Json>{};
}

std::optional<std::string> take_text(Json& object, std::string_view name) {
  const auto found = object.find(name);
  return found != object.end() ? std::optional{std::move(found->get_ref<std::string&>())} : std::nullopt;
}

// It comes before the schema, which a file of another version, or one that needs an extension, need not fit.
Result<void> check_preamble(Json& root) {
  Json preamble = Json::object();
  for (const Shape& shape : preamble_shape().parts()) {
    if (const auto found = root.find(shape.name); found != root.end()) {
      preamble[shape.name] = std::move(*found);
    }
  }
  if (const Result<void> fits = conform(preamble, preamble_shape()); !fits) {
    return error("it is not glTF 2.0: ", fits.error().message);
  }

  const std::string version = take_text(preamble["asset"], "version").value_or("");
  if (!version.starts_with("2.")) {
    return error("it is glTF version ", excerpt(version), ", and Weft reads version 2");
  }
  if (const std::string least = take_text(preamble["asset"], "minVersion").value_or("2.0"); least != "2.0") {
    return error("it needs glTF version ", excerpt(least), ", and Weft reads version 2.0");
  }
  for (const Json& entry : entries(preamble, "extensionsRequired")) {
    const auto& name = entry.get_ref<const std::string&>();
    if (std::ranges::find(known_extensions, name) == known_extensions.end()) {
      return error("it requires the extension ", excerpt(name), ", which Weft does not support");
    }
  }
  return {};
}

// Three bytes of JSON, "{},", make a struct of up to two kilobytes.
Result<void> pay_for_structs(Json& root, Budget budget) {
  WEFT_TRY(budget.spend<tinygltf::Animation>(entries(root, "animations").size()));
  WEFT_TRY(budget.spend<tinygltf::Material>(entries(root, "materials").size()));
  WEFT_TRY(budget.spend<tinygltf::Mesh>(entries(root, "meshes").size()));
  WEFT_TRY(budget.spend<tinygltf::Node>(entries(root, "nodes").size()));
  WEFT_TRY(budget.spend<tinygltf::Sampler>(entries(root, "samplers").size()));
  WEFT_TRY(budget.spend<tinygltf::Scene>(entries(root, "scenes").size()));
  return budget.spend<tinygltf::Texture>(entries(root, "textures").size());
}

void take_buffers(Json& root, Document& document) {
  for (Json& buffer : entries(root, "buffers")) {
    document.buffers.push_back({take_text(buffer, "uri"), buffer["byteLength"].get<std::size_t>()});
  }
  root.erase("buffers");
}

Result<void> take_images(Json& root, Document& document) {
  for (Json& image : entries(root, "images")) {
    if (image.contains("uri") == image.contains("bufferView")) {
      return error("images[", document.images.size(), "] must have either a uri or a bufferView");
    }
    document.images.push_back({take_text(image, "name").value_or(""), take_text(image, "uri"),
                               image.value("bufferView", std::size_t{0})});
  }
  root.erase("images");
  return {};
}

void move_indices_to_attributes(Json& root) {
  for (Json& mesh : entries(root, "meshes")) {
    for (Json& primitive : entries(mesh, "primitives")) {
      primitive["attributes"][indices_attribute] = primitive.value("indices", -1);
      primitive.erase("indices");
    }
  }
}

/// Returns the JSON for tinygltf, having moved the buffers and images to `document`.
Result<std::string> prepare(std::string_view json, std::size_t file_bytes, const Limits& limits,
                            Document& document) {
  Result<Json> root = parse_json(json, limits);
  WEFT_TRY(root);
  WEFT_TRY(check_preamble(*root));
  WEFT_TRY(conform(*root, content_shape()));
  WEFT_TRY(pay_for_structs(*root, Budget{limits, file_bytes}));
  take_buffers(*root, document);
  WEFT_TRY(take_images(*root, document));
  move_indices_to_attributes(*root);
  (*root)["asset"]["version"] = "2.0";
  return root->dump();
}

}  // namespace

Result<Document> parse_document(std::string_view json, std::size_t file_bytes, const Limits& limits) {
  Document document;
  const Result<std::string> text = prepare(json, file_bytes, limits, document);
  WEFT_TRY(text);
  if (text->size() > std::numeric_limits<unsigned>::max()) {
    return error("its JSON is larger than 4 GiB");
  }

  std::string errors;
  std::string warnings;
  if (!tinygltf::TinyGLTF{}.LoadASCIIFromString(&document.model, &errors, &warnings, text->data(),
                                                static_cast<unsigned>(text->size()), /*base_dir=*/"")) {
    // The last line is the one that stopped it.
    errors.erase(errors.find_last_not_of('\n') + 1);
    return error(excerpt(errors.substr(errors.rfind('\n') + 1)));
  }
  return document;
}

}  // namespace weft::gltf::detail
