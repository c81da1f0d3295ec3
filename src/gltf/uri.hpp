// The two kinds of URI that glTF has: data, and a path relative to the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/result.hpp>

namespace weft::gltf::detail {

bool is_data_uri(std::string_view uri);

Result<std::vector<std::byte>> decode_data_uri(std::string_view uri);

/// The file that `uri` names, seen from `folder`.
Result<std::filesystem::path> resolve_uri(std::string_view uri, const std::filesystem::path& folder);

}  // namespace weft::gltf::detail
