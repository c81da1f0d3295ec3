// Small glTF files, made in memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <gtest/gtest.h>

#include <weft/gltf.hpp>

namespace weft::gltf::test {

/// File contents by path.
using Files = std::map<std::filesystem::path, std::string>;

/// A reader that serves `files`, which it borrows.
ReadFile reader_of(const Files& files);

/// Loads "test.gltf" from `files`.
Result<Asset> load_files(const Files& files, LoadOptions options = {});

/// The asset of a load that should have worked.
Asset loaded(Result<Asset> result);

/// Whether the load failed with a message that starts with the file's name and contains `cause`.
testing::AssertionResult refused(const Result<Asset>& result, std::string_view cause);

std::string encode_png(int width, int height, const std::vector<std::uint8_t>& rgb);
std::string encode_jpeg(int width, int height, const std::vector<std::uint8_t>& rgb);

/// A .glb chunk, with `data` padded to four bytes.
std::string chunk(std::string_view type, std::string data);
std::string glb_of(const std::string& chunks);

/// A glTF file being put together. Its one buffer is "test.bin", or the binary chunk.
class TestFile {
 public:
  /// A file with a version and nothing else.
  TestFile() = default;

  /// A scene of one node, with a mesh of one triangle whose positions are accessor 0.
  static TestFile triangle();

  /// The triangle with one of everything. Its accessors are 0 positions, 1 indices, 2 texcoords (sparse),
  /// 3 joints, 4 weights, 5 inverse bind matrices, 6 times and 7 rotations.
  static TestFile everything();

  /// Sets the value at a JSON pointer, making what is missing on the way. "-" appends to an array.
  TestFile& set(const std::string& pointer, std::string_view json);
  TestFile& erase(const std::string& pointer);

  /// Appends a buffer view of these bytes.
  TestFile& view(std::string_view bytes);

  template <class T>
  TestFile& view(std::initializer_list<T> values) {
    return view({reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)});
  }

  /// Appends a buffer view of these components, and an accessor of `type` that covers it.
  template <class T>
  TestFile& accessor(std::string_view type, std::initializer_list<T> values) {
    return view(values).cover_last_view(type, component_type<T>(), values.size());
  }

  const std::string& json() const { return json_; }
  const std::string& buffer() const { return buffer_; }
  Files files() const { return {{"test.gltf", json_}, {"test.bin", buffer_}}; }
  std::string glb() const;
  Result<Asset> load(const Limits& limits = {}) const { return load_files(files(), {.limits = limits}); }

  /// The pointer of every value in the JSON.
  std::vector<std::string> pointers() const;

 private:
  template <class T>
  static constexpr int component_type() {
    if constexpr (std::is_same_v<T, float>) {
      return 5126;
    } else {
      return 5120 + (sizeof(T) / 2 * 2) + (std::is_unsigned_v<T> ? 1 : 0);
    }
  }

  TestFile& cover_last_view(std::string_view type, int component_type, std::size_t components);

  std::string json_ = R"({"asset": {"version": "2.0"}})";
  std::string buffer_;
  std::size_t view_count_ = 0;
};

/// What a sample's .expected.json says of its default scene at rest.
struct Expected {
  std::uint32_t scene = 0;
  std::uint64_t triangles = 0;
  std::map<std::uint32_t, glm::mat4> world_matrices;
};

Expected read_expected(const std::filesystem::path& path);

glm::mat4 matrix_of(const Pose& pose);

/// Whether each number is within `tolerance` times the larger of 1 and its size.
testing::AssertionResult close_to(const glm::mat4& actual, const glm::mat4& expected, float tolerance);

}  // namespace weft::gltf::test
