#include "gltf/test_file.hpp"

namespace weft::gltf::test {
namespace {

using Indices = std::vector<std::uint32_t>;
using Vec2s = std::vector<glm::vec2>;
using Vec3s = std::vector<glm::vec3>;
using Vec4s = std::vector<glm::vec4>;

std::string attribute(const std::string& name) { return "/meshes/0/primitives/0/attributes/" + name; }
VertexSet vertices_of(const TestFile& file) { return loaded(file.load()).vertex_sets.at(0); }
Primitive primitive_of(const TestFile& file) { return loaded(file.load()).meshes.at(0).primitives.at(0); }

TEST(GltfGeometry, APrimitiveWithNoIndicesGetsThemAndItsBounds) {
  const Primitive primitive = primitive_of(TestFile::triangle());
  EXPECT_EQ(primitive.indices, (Indices{0, 1, 2}));
  EXPECT_EQ(primitive.bounds_min, glm::vec3(0, 0, 0));
  EXPECT_EQ(primitive.bounds_max, glm::vec3(1, 2, 0));
  EXPECT_EQ(primitive.material, std::nullopt);
}

TEST(GltfGeometry, EveryModeBecomesAListThatKeepsItsWinding) {
  const std::vector<std::pair<Topology, Indices>> by_mode{{Topology::points, {4, 3, 2, 1, 0}},
                                                          {Topology::lines, {4, 3, 2, 1}},
                                                          {Topology::lines, {4, 3, 3, 2, 2, 1, 1, 0, 0, 4}},
                                                          {Topology::lines, {4, 3, 3, 2, 2, 1, 1, 0}},
                                                          {Topology::triangles, {4, 3, 2}},
                                                          {Topology::triangles, {4, 3, 2, 3, 1, 2, 2, 1, 0}},
                                                          {Topology::triangles, {3, 2, 4, 2, 1, 4, 1, 0, 4}}};
  TestFile file = TestFile::triangle();
  file.accessor<std::uint8_t>("SCALAR", {4, 3, 2, 1, 0}).set("/meshes/0/primitives/0/indices", "1");
  file.erase("/accessors/0/bufferView").set("/accessors/0/count", "5");
  for (std::size_t mode = 0; mode < by_mode.size(); ++mode) {
    const Primitive primitive = primitive_of(file.set("/meshes/0/primitives/0/mode", std::to_string(mode)));
    EXPECT_EQ(std::pair(primitive.topology, primitive.indices), by_mode[mode]) << "mode " << mode;
  }
}

TEST(GltfGeometry, InterleavedAttributesAreSeparatedAndTheLastStrideMayBeShort) {
  TestFile file = TestFile::triangle();
  file.view<float>({1, 2, 3, 10, 11, -1, 4, 5, 6, 12, 13, -1, 7, 8, 9, 14, 15})
      .set("/bufferViews/1/byteStride", "24")
      .set("/accessors/0/bufferView", "1")
      .set("/accessors/1",
           R"({"bufferView": 1, "byteOffset": 12, "componentType": 5126, "type": "VEC2", "count": 3})")
      .set(attribute("TEXCOORD_0"), "1");
  const VertexSet vertices = vertices_of(file);
  EXPECT_EQ(vertices.positions, (Vec3s{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
  EXPECT_EQ(vertices.texcoords, (Vec2s{{10, 11}, {12, 13}, {14, 15}}));
}

TEST(GltfGeometry, NormalisedIntegersSpanTheirRangeAndOthersKeepTheirValue) {
  TestFile file = TestFile::triangle();
  file.accessor<std::int8_t>("VEC2", {-128, -127, 0, 127, 0, 0})
      .accessor<std::uint8_t>("VEC2", {0, 51, 0, 255, 0, 0})
      .accessor<std::int16_t>("VEC2", {-32768, -32767, 0, 32767, 0, 0})
      .accessor<std::uint16_t>("VEC2", {0, 13107, 0, 65535, 0, 0})
      .set("/extensionsRequired", R"(["KHR_mesh_quantization"])");
  EXPECT_EQ(vertices_of(file.set(attribute("TEXCOORD_0"), "1")).texcoords,
            (Vec2s{{-128, -127}, {0, 127}, {0, 0}}));
  for (const std::string index : {"1", "2", "3", "4"}) {
    file.set(attribute("TEXCOORD_0"), index).set("/accessors/" + index + "/normalized", "true");
    const glm::vec2 first = index == "1" || index == "3" ? glm::vec2{-1, -1} : glm::vec2{0, 0.2F};
    EXPECT_EQ(vertices_of(file).texcoords, (Vec2s{first, {0, 1}, {0, 0}})) << "accessor " << index;
  }
}

TEST(GltfGeometry, SparseValuesReplaceThoseOfTheViewOrZeros) {
  TestFile file = TestFile::triangle();
  file.view<std::uint32_t>({9, 2}).view<float>({7, 8, 9}).set("/accessors/0/sparse", R"({"count": 1,
      "indices": {"bufferView": 1, "byteOffset": 4, "componentType": 5125}, "values": {"bufferView": 2}})");
  EXPECT_EQ(vertices_of(file).positions, (Vec3s{{0, 0, 0}, {1, 0, 0}, {7, 8, 9}}));
  EXPECT_EQ(vertices_of(file.erase("/accessors/0/bufferView")).positions,
            (Vec3s{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}}));
}

TEST(GltfGeometry, IndicesNeedNoBufferView) {
  TestFile file = TestFile::triangle();
  file.view<std::uint8_t>({1, 2}).view<std::uint32_t>({2, 1}).set("/meshes/0/primitives/0/indices", "1");
  file.set("/accessors/1", R"({"componentType": 5125, "type": "SCALAR", "count": 3, "sparse":
      {"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}})");
  EXPECT_EQ(primitive_of(file).indices, (Indices{0, 2, 1}));
}

TEST(GltfGeometry, ColoursWithNoAlphaAreOpaque) {
  EXPECT_EQ(vertices_of(TestFile::triangle().set(attribute("COLOR_0"), "0")).colors,
            (Vec4s{{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 2, 0, 1}}));
}

TEST(GltfGeometry, TexcoordsAreTheSetThatTheTextureNames) {
  TestFile file = TestFile::everything();
  file.accessor<float>("VEC2", {1, 2, 3, 4, 5, 6}).set(attribute("TEXCOORD_1"), "8");
  const std::string use = "/materials/0/pbrMetallicRoughness/baseColorTexture";
  const Vec2s second{{1, 2}, {3, 4}, {5, 6}};
  EXPECT_NE(vertices_of(file.set(use + "/texCoord", "1")).texcoords, second) << "the transform's set wins";
  EXPECT_EQ(vertices_of(file.erase(use + "/extensions")).texcoords, second);
}

TEST(GltfGeometry, WeightsSumToOneAndAJointWithNoWeightIsZero) {
  TestFile file = TestFile::triangle();
  file.accessor<std::uint16_t>("VEC4", {1, 2, 999, 999, 0, 0, 0, 0, 0, 0, 0, 0})
      .accessor<float>("VEC4", {0.125, 0.375, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0})
      .set(attribute("JOINTS_0"), "1")
      .set(attribute("WEIGHTS_0"), "2");
  const VertexSet vertices = vertices_of(file);
  EXPECT_EQ(vertices.joints.at(0), glm::u16vec4(1, 2, 0, 0));
  EXPECT_EQ(vertices.weights, (Vec4s{{0.25, 0.75, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}}));
}

TEST(GltfGeometry, PrimitivesWithTheSameAttributesShareTheirVertices) {
  TestFile file = TestFile::triangle();
  file.set("/meshes/1/primitives",
           R"([{"attributes": {"POSITION": 0, "NORMAL": 0}}, {"attributes": {"POSITION": 0}}])");
  const Asset asset = loaded(file.load());
  EXPECT_EQ(asset.vertex_sets.size(), 2);
  EXPECT_EQ(asset.meshes.at(1).primitives.at(0).vertex_set, 1);
  EXPECT_EQ(asset.meshes.at(1).primitives.at(1).vertex_set, 0);
}

TEST(GltfGeometry, APrimitiveWithNoPositionsIsLeftOut) {
  const TestFile file =
      TestFile::triangle().set("/meshes/0/primitives/-", R"({"attributes": {"NORMAL": 0}})");
  EXPECT_EQ(loaded(file.load()).meshes.at(0).primitives.size(), 1);
}

TEST(GltfGeometry, TrianglesCountOnceForEachNodeOfTheSceneAndLinesNever) {
  TestFile file = TestFile::triangle();
  file.set("/meshes/0/primitives/-", R"({"attributes": {"POSITION": 0}, "mode": 2})")
      .set("/nodes", R"([{"mesh": 0, "children": [1]}, {"mesh": 0}, {"mesh": 0}])");
  const Asset asset = loaded(file.load());
  EXPECT_EQ(count_triangles(asset, asset.scenes.at(0)), 2);
}

}  // namespace
}  // namespace weft::gltf::test
