#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/base/work_scheduler.hpp>
#include <weft/gltf/asset.hpp>

namespace weft::gltf {

/// A file past one of these is refused, before the work or memory that it asks for is spent.
struct Limits {
  /// The size of any one file.
  std::size_t file_bytes = std::size_t{2} << 30;
  /// The number of nodes, and the length of any other list.
  std::size_t nodes = 2'000'000;
  /// How deeply JSON arrays and objects nest, in `extras` too.
  std::size_t json_depth = 256;
  /// What an asset may grow to in memory: `decoded_bytes`, plus `decoded_bytes_per_file_byte` for each byte
  /// of its files. This is what stops a small file that claims a billion vertices or pixels.
  std::size_t decoded_bytes = std::size_t{512} << 20;
  std::size_t decoded_bytes_per_file_byte = 64;
};

/// Returns the whole of a file, or why it cannot. With a scheduler it is called from several threads at once.
/// It may suspend the calling fiber and resume on another thread.
using ReadFile = std::function<Result<std::vector<std::byte>>(const std::filesystem::path& path)>;

struct LoadOptions {
  /// Where files are read and images decoded. Null means one after another, on the calling thread.
  WorkScheduler* scheduler = nullptr;
  /// Reads the file and those that it refers to. Empty means from the file system.
  ReadFile read_file = nullptr;
  Limits limits = {};
};

/// Loads a .gltf or .glb file, which are told apart by content. An error starts with `path` and names the
/// cause. Any threads or jobs may load at once.
Result<Asset> load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Loads files in parallel, and returns a result for each, in order. One that fails does not stop the rest.
std::vector<Result<Asset>> load_all(std::span<const std::filesystem::path> paths,
                                    const LoadOptions& options = {});

}  // namespace weft::gltf
