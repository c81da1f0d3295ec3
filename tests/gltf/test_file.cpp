#include "gltf/test_file.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>
#include <span>
#include <utility>

#include <stb_image_write.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

namespace weft::gltf::test {
namespace {

using Json = nlohmann::json;

std::string word(std::size_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&narrow), sizeof narrow};
}

void append_to_string(void* text, void* bytes, int size) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
}

}  // namespace

ReadFile reader_of(const Files& files) {
  return [&files](const std::filesystem::path& path) -> Result<std::vector<std::byte>> {
    const auto found = files.find(path);
    if (found == files.end()) {
      return Error{"the test has no such file"};
    }
    const auto bytes = std::as_bytes(std::span{found->second});
    return std::vector<std::byte>{bytes.begin(), bytes.end()};
  };
}

Result<Asset> load_files(const Files& files, LoadOptions options) {
  options.read_file = reader_of(files);
  return load("test.gltf", options);
}

Asset loaded(Result<Asset> result) {
  if (!result) {
    ADD_FAILURE() << result.error().message;
    return {};
  }
  return *std::move(result);
}

testing::AssertionResult refused(const Result<Asset>& result, std::string_view cause) {
  if (result) {
    return testing::AssertionFailure() << "it loaded, and should have failed with: " << cause;
  }
  const std::string& message = result.error().message;
  if (!message.starts_with("test.gltf: ") || message.find(cause) == std::string::npos) {
    return testing::AssertionFailure() << "the error is: " << message << "\nand should say: " << cause;
  }
  return testing::AssertionSuccess();
}

std::string encode_png(int width, int height, const std::vector<std::uint8_t>& rgb) {
  std::string encoded;
  stbi_write_png_to_func(append_to_string, &encoded, width, height, 3, rgb.data(), 0);
  return encoded;
}

std::string encode_jpeg(int width, int height, const std::vector<std::uint8_t>& rgb) {
  std::string encoded;
  stbi_write_jpg_to_func(append_to_string, &encoded, width, height, 3, rgb.data(), 100);
  return encoded;
}

std::string chunk(std::string_view type, std::string data) {
  data.resize((data.size() + 3) / 4 * 4, type == "JSON" ? ' ' : '\0');
  std::string padded_type{type};
  padded_type.resize(4);
  return word(data.size()) + padded_type + data;
}

std::string glb_of(const std::string& chunks) { return "glTF" + word(2) + word(12 + chunks.size()) + chunks; }

TestFile TestFile::triangle() {
  return TestFile{}
      .accessor<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 2, 0})
      .set("/meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}}]}])")
      .set("/nodes", R"([{"mesh": 0}])")
      .set("/scenes", R"([{"nodes": [0]}])");
}

TestFile TestFile::everything() {
  return triangle()
      .accessor<std::uint16_t>("SCALAR", {0, 1, 2})
      .accessor<float>("VEC2", {0, 0, 1, 0, 0, 1})
      .accessor<std::uint8_t>("VEC4", {0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0})
      .accessor<float>("VEC4", {0.5, 0.5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
      .accessor<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,  //
                                1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1})
      .accessor<float>("SCALAR", {0, 2})
      .accessor<float>("VEC4", {0, 0, 0, 1, 0, 1, 0, 0})
      .view(encode_png(2, 1, {255, 0, 0, 0, 0, 255}))
      .set("/accessors/2/sparse", R"({"count": 2, "indices": {"bufferView": 1, "componentType": 5123},
                                      "values": {"bufferView": 4, "byteOffset": 4}})")
      .set("/meshes/0/primitives/0", R"({"indices": 1, "material": 0, "mode": 4, "attributes":
            {"POSITION": 0, "NORMAL": 0, "COLOR_0": 4, "TEXCOORD_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 4}})")
      .set("/nodes", R"([{"name": "body", "mesh": 0, "skin": 0, "children": [1]},
                         {"rotation": [0, 0, 0, 1], "scale": [1, 2, 3], "children": [2]},
                         {"camera": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]}])")
      .set("/scene", "0")
      .set("/skins", R"([{"name": "rig", "joints": [2, 1], "inverseBindMatrices": 5}])")
      .set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}},
            {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 3, "znear": 0, "zfar": 9}}])")
      .set("/images", R"([{"name": "skin", "bufferView": 8, "mimeType": "image/png"}])")
      .set("/samplers", R"([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}])")
      .set("/textures", R"([{"source": 0, "sampler": 0}])")
      .set("/materials", R"([{"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.25, 1], "baseColorTexture":
              {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0, 0], "texCoord": 0}}}}}])")
      .set("/animations", R"([{"name": "turn", "samplers": [{"input": 6, "output": 7}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}])");
}

TestFile& TestFile::set(const std::string& pointer, std::string_view json) {
  Json root = Json::parse(json_);
  root[Json::json_pointer{pointer}] = Json::parse(json);
  json_ = root.dump();
  return *this;
}

TestFile& TestFile::erase(const std::string& pointer) {
  Json root = Json::parse(json_);
  const Json::json_pointer place{pointer};
  if (Json& parent = root[place.parent_pointer()]; parent.is_array()) {
    parent.erase(std::stoul(place.back()));
  } else {
    parent.erase(place.back());
  }
  json_ = root.dump();
  return *this;
}

TestFile& TestFile::view(std::string_view bytes) {
  buffer_.resize((buffer_.size() + 3) / 4 * 4);
  set("/bufferViews/-",
      Json{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}}.dump());
  ++view_count_;
  buffer_ += bytes;
  return set("/buffers/0", Json{{"uri", "test.bin"}, {"byteLength", buffer_.size()}}.dump());
}

TestFile& TestFile::cover_last_view(std::string_view type, int component_type, std::size_t components) {
  const std::map<std::string_view, std::size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const Json accessor{{"bufferView", view_count_ - 1},
                      {"componentType", component_type},
                      {"type", type},
                      {"count", components / widths.at(type)}};
  return set("/accessors/-", accessor.dump());
}

std::string TestFile::glb() const {
  return glb_of(chunk("JSON", TestFile{*this}.erase("/buffers/0/uri").json_) + chunk("BIN", buffer_));
}

std::vector<std::string> TestFile::pointers() const {
  std::set<std::string> all;
  const Json leaves = Json::parse(json_).flatten();
  for (const auto& leaf : leaves.items()) {
    for (std::string pointer = leaf.key(); !pointer.empty(); pointer.erase(pointer.rfind('/'))) {
      all.insert(pointer);
    }
  }
  return {all.begin(), all.end()};
}

Expected read_expected(const std::filesystem::path& path) {
  const Json root = Json::parse(std::ifstream{path});
  Expected expected{root.at("scene").get<std::uint32_t>(), root.at("triangles").get<std::uint64_t>(), {}};
  for (const Json& pose : root.at("poses")) {
    if (pose.at("animation").is_null()) {
      for (const auto& node : pose.at("nodes").items()) {
        expected.world_matrices[static_cast<std::uint32_t>(std::stoul(node.key()))] =
            glm::make_mat4(node.value().get<std::vector<float>>().data());
      }
    }
  }
  return expected;
}

glm::mat4 matrix_of(const Pose& pose) {
  return glm::scale(glm::translate(glm::mat4{1}, pose.position) * glm::mat4_cast(pose.rotation), pose.scale);
}

testing::AssertionResult close_to(const glm::mat4& actual, const glm::mat4& expected, float tolerance) {
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 4; ++row) {
      const float wanted = expected[column][row];
      if (!(std::abs(actual[column][row] - wanted) <= tolerance * std::max(1.0F, std::abs(wanted)))) {
        return testing::AssertionFailure() << "column " << column << ", row " << row << " is "
                                           << actual[column][row] << ", and should be " << wanted;
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace weft::gltf::test
