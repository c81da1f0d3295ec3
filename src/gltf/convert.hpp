// The steps from a document to an asset, one source file each. Each fills its own part of the asset.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <weft/base/work_scheduler.hpp>
#include <weft/gltf/asset.hpp>

#include "gltf/accessors.hpp"
#include "gltf/budget.hpp"
#include "gltf/document.hpp"
#include "gltf/errors.hpp"
#include "gltf/resources.hpp"

namespace weft::gltf::detail {

// These need the JSON alone, so a fault in them is found before any other file is read.
Result<void> convert_nodes_and_scenes(const tinygltf::Model& model, Asset& asset);
Result<void> convert_cameras(const tinygltf::Model& model, Asset& asset);
Result<void> convert_materials(const tinygltf::Model& model, Asset& asset);

Result<void> convert_meshes(const tinygltf::Model& model, const Accessors& accessors, Budget& budget,
                            Asset& asset);
/// After the nodes and the meshes, since it checks that they agree with the skins.
Result<void> convert_skins(const tinygltf::Model& model, const Accessors& accessors, Asset& asset);
Result<void> convert_animations(const tinygltf::Model& model, const Accessors& accessors, Asset& asset);
Result<void> decode_images(const Document& document, const Resources& resources, Budget& budget,
                           WorkScheduler* scheduler, Asset& asset);

/// The N of the TEXCOORD_N that the material's base-colour texture uses.
int texcoord_set(const tinygltf::Material& material);

/// Converts each entry of the file's `list`, and says which one failed.
template <class From, class To, class Convert>
Result<void> convert_each(std::string_view list, const std::vector<From>& entries, std::vector<To>& converted,
                          Convert convert) {
  converted.reserve(entries.size());
  for (const From& entry : entries) {
    Result<To> result = convert(entry);
    if (!result) {
      return error_in(list, converted.size(), result.error());
    }
    converted.push_back(*std::move(result));
  }
  return {};
}

}  // namespace weft::gltf::detail
