#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include <weft/gltf/load.hpp>

#include "gltf/container.hpp"
#include "gltf/document.hpp"

namespace weft::gltf::detail {

/// Reads a file with the caller's function or from disk, within the limit on its size.
Result<std::vector<std::byte>> read_file(const std::filesystem::path& path, const LoadOptions& options);

/// The bytes that a document refers to. The spans point into `storage` or the binary chunk.
struct Resources {
  std::vector<std::vector<std::byte>> storage;
  /// The size of the other files that were read.
  std::size_t file_bytes = 0;
  /// By index in the document.
  std::vector<Bytes> views;
  /// By index in the document, still encoded. Only those that were wanted are there.
  std::vector<std::optional<Bytes>> images;
};

/// Reads every buffer, and the images that `materials` use, in parallel. A file named twice is read once.
Result<Resources> fetch_resources(const Document& document, std::span<const Material> materials,
                                  std::optional<Bytes> binary_chunk, const std::filesystem::path& folder,
                                  const LoadOptions& options);

}  // namespace weft::gltf::detail
