#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

#include <weft/gltf/load.hpp>

namespace weft::gltf::detail {

struct BufferEntry {
  std::optional<std::string> uri;
  std::size_t length = 0;
};

/// It has a URI or a buffer view, and not both.
struct ImageEntry {
  std::string name;
  std::optional<std::string> uri;
  std::size_t view = 0;
};

/// A file's JSON as structs. Every index into a top-level list is in range (or -1, for none), every number
/// fits a float, and every array of numbers is empty or of its proper length.
struct Document {
  /// It has no buffers or images: tinygltf would read them one after another, and all of them.
  tinygltf::Model model;
  std::vector<BufferEntry> buffers;
  std::vector<ImageEntry> images;
};

/// A primitive's indices are the attribute of this name. Under their own name tinygltf refuses them when
/// their accessor has no buffer view, which the specification allows.
inline constexpr const char* indices_attribute = "indices";

/// `file_bytes` is the size of the file that `json` is from.
Result<Document> parse_document(std::string_view json, std::size_t file_bytes, const Limits& limits);

/// The entry that one of the document's indices names.
template <class T>
const T& at(const std::vector<T>& list, int index) noexcept {
  return list[static_cast<std::size_t>(index)];
}

inline std::optional<std::uint32_t> optional_index(int index) noexcept {
  return index < 0 ? std::nullopt : std::optional{static_cast<std::uint32_t>(index)};
}

}  // namespace weft::gltf::detail
