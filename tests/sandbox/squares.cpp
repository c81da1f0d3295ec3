#include "sandbox/squares.hpp"

#include <cstdlib>
#include <fstream>

#include <stb_image.h>
#include <stb_image_write.h>

namespace weft::test {
namespace {

nlohmann::json object_of(const std::string& members) { return nlohmann::json::parse("{" + members + "}"); }

struct SquareData {
  std::array<float, 12> positions{-0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, 0.5, 0, 0.5, -0.5, 0};
  std::array<float, 12> normals{0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
  std::array<float, 8> texcoords{0, 0, 0, 1, 1, 0, 1, 1};
  std::array<float, 16> weights{1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};
  std::array<std::uint8_t, 16> joints{0, 2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0};
};

}  // namespace

Photo Photo::read_png(const std::filesystem::path& file) {
  Photo photo;
  stbi_uc* bytes = stbi_load(file.c_str(), &photo.width, &photo.height, nullptr, 3);
  for (int at = 0; at < 3 * photo.width * photo.height; at += 3) {
    photo.pixels.push_back({bytes[at], bytes[at + 1], bytes[at + 2]});
  }
  stbi_image_free(bytes);
  return photo;
}

void Photo::write_png(const std::filesystem::path& file) const {
  std::vector<std::uint8_t> bytes;
  for (const Rgb& pixel : pixels) {
    for (const int value : pixel) {
      bytes.push_back(static_cast<std::uint8_t>(value));
    }
  }
  stbi_write_png(file.c_str(), width, height, 3, bytes.data(), 0);
}

Patch Photo::find(Rgb colour, int tolerance) const {
  Patch patch;
  auto pixel = pixels.begin();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++pixel) {
      if (std::abs((*pixel)[0] - colour[0]) <= tolerance && std::abs((*pixel)[1] - colour[1]) <= tolerance &&
          std::abs((*pixel)[2] - colour[2]) <= tolerance) {
        ++patch.area;
        patch.x += (x - patch.x) / patch.area;
        patch.y += (y - patch.y) / patch.area;
      }
    }
  }
  return patch;
}

Squares::Squares()
    : file_(object_of(R"("asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit", "KHR_texture_transform"],
        "buffers": [{"uri": "square.bin", "byteLength": 208}], "bufferViews": [{"buffer": 0, "byteLength": 208}],
        "accessors": [
          {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4,
           "min": [-0.5, -0.5, 0], "max": [0.5, 0.5, 0]},
          {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "VEC3", "count": 4},
          {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "type": "VEC2", "count": 4},
          {"bufferView": 0, "byteOffset": 128, "componentType": 5126, "type": "VEC4", "count": 4},
          {"bufferView": 0, "byteOffset": 192, "componentType": 5121, "type": "VEC4", "count": 4}])")) {}

Squares& Squares::add(const std::string& material, const std::string& node) {
  const std::size_t index = file_["meshes"].size();
  file_["materials"].push_back(object_of(material));
  file_["meshes"].push_back(object_of(R"("primitives": [{"mode": 5,
      "attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "WEIGHTS_0": 3, "JOINTS_0": 4}}])"));
  file_["meshes"].back()["primitives"][0]["material"] = index;
  add_joint(node);
  file_["nodes"].back()["mesh"] = index;
  return *this;
}

Squares& Squares::set(const std::string& members) {
  file_.update(object_of(members));
  return *this;
}

Squares& Squares::add_joint(const std::string& node) {
  file_["nodes"].push_back(object_of(node));
  return *this;
}

std::string Squares::write(const std::filesystem::path& file) const {
  const SquareData data;
  std::ofstream{file.parent_path() / "square.bin", std::ios::binary}.write(
      reinterpret_cast<const char*>(&data), sizeof data);
  std::ofstream{file} << file_;
  return file;
}

std::string flat(const std::string& rgba) {
  return R"("extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [)" +
         rgba + "]}";
}

}  // namespace weft::test
