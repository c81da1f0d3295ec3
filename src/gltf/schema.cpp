#include "gltf/schema.hpp"

#include <array>

namespace weft::gltf::detail {
namespace {
namespace shapes {

using Kind = Shape::Kind;

constexpr Shape of_kind(std::string_view name, Kind kind) {
  Shape shape;
  shape.name = name;
  shape.kind = kind;
  return shape;
}

constexpr Shape with_parts(std::string_view name, Kind kind, std::span<const Shape> parts) {
  Shape shape = of_kind(name, kind);
  shape.first_part = parts.data();
  shape.part_count = parts.size();
  return shape;
}

constexpr Shape boolean(std::string_view name) { return of_kind(name, Kind::boolean); }
constexpr Shape text(std::string_view name) { return of_kind(name, Kind::text); }
constexpr Shape number(std::string_view name) { return of_kind(name, Kind::number); }
constexpr Shape integer(std::string_view name) { return of_kind(name, Kind::integer); }
constexpr Shape size(std::string_view name) { return of_kind(name, Kind::size); }

constexpr Shape numbers(std::string_view name, std::uint8_t length) {
  Shape shape = of_kind(name, Kind::numbers);
  shape.length = length;
  return shape;
}

constexpr Shape index(std::string_view name, std::string_view target) {
  Shape shape = of_kind(name, Kind::index);
  shape.target = target;
  return shape;
}

constexpr Shape object(std::string_view name, std::span<const Shape> members) {
  return with_parts(name, Kind::object, members);
}
constexpr Shape list(std::string_view name, const Shape& entry) {
  return with_parts(name, Kind::list, {&entry, 1});
}
constexpr Shape map(std::string_view name, const Shape& entry) {
  return with_parts(name, Kind::map, {&entry, 1});
}

constexpr Shape required(Shape shape) {
  shape.required = true;
  return shape;
}

// The entry of a list, which has no name of its own.
template <const auto& members>
constexpr Shape entry = object("", members);

constexpr Shape any_text = text("");
constexpr Shape any_node = index("", "nodes");
constexpr Shape any_accessor = index("", "accessors");
constexpr Shape name = text("name");

// Binary data.
constexpr std::array buffer{text("uri"), required(size("byteLength"))};
constexpr std::array buffer_view{required(index("buffer", "buffers")), size("byteOffset"),
                                 required(size("byteLength")), integer("byteStride")};
constexpr std::array sparse_indices{required(index("bufferView", "bufferViews")), integer("byteOffset"),
                                    required(integer("componentType"))};
constexpr std::array sparse_values{required(index("bufferView", "bufferViews")), integer("byteOffset")};
constexpr std::array sparse{required(integer("count")), required(object("indices", sparse_indices)),
                            required(object("values", sparse_values))};
constexpr std::array accessor{index("bufferView", "bufferViews"),
                              size("byteOffset"),
                              required(integer("componentType")),
                              boolean("normalized"),
                              required(size("count")),
                              required(text("type")),
                              object("sparse", sparse)};

// The hierarchy.
constexpr std::array node{name,
                          list("children", any_node),
                          numbers("matrix", 16),
                          numbers("translation", 3),
                          numbers("rotation", 4),
                          numbers("scale", 3),
                          index("mesh", "meshes"),
                          index("skin", "skins"),
                          index("camera", "cameras")};
constexpr std::array scene{name, list("nodes", any_node)};
constexpr std::array skin{name, required(list("joints", any_node)),
                          index("inverseBindMatrices", "accessors")};

// Meshes.
constexpr std::array primitive{required(map("attributes", any_accessor)), index("indices", "accessors"),
                               index("material", "materials"), integer("mode")};
constexpr std::array mesh{name, list("primitives", entry<primitive>)};

// Materials.
constexpr std::array image{name, text("uri"), index("bufferView", "bufferViews")};
constexpr std::array sampler{integer("magFilter"), integer("minFilter"), integer("wrapS"), integer("wrapT")};
constexpr std::array texture{index("sampler", "samplers"), index("source", "images")};
constexpr std::array texture_transform{numbers("offset", 2), number("rotation"), numbers("scale", 2),
                                       integer("texCoord")};
constexpr std::array texture_extensions{object("KHR_texture_transform", texture_transform)};
constexpr std::array texture_use{required(index("index", "textures")), integer("texCoord"),
                                 object("extensions", texture_extensions)};
constexpr std::array pbr{numbers("baseColorFactor", 4), object("baseColorTexture", texture_use)};
constexpr std::array material_extensions{object("KHR_materials_unlit", {})};
constexpr std::array material{name,
                              object("pbrMetallicRoughness", pbr),
                              text("alphaMode"),
                              number("alphaCutoff"),
                              boolean("doubleSided"),
                              object("extensions", material_extensions)};

// Cameras.
constexpr std::array perspective{required(number("yfov")), number("aspectRatio"), required(number("znear")),
                                 number("zfar")};
constexpr std::array orthographic{required(number("xmag")), required(number("ymag")),
                                  required(number("znear")), required(number("zfar"))};
constexpr std::array camera{name, required(text("type")), object("perspective", perspective),
                            object("orthographic", orthographic)};

// Animations.
constexpr std::array channel_target{index("node", "nodes"), required(text("path"))};
constexpr std::array channel{required(integer("sampler")), required(object("target", channel_target))};
constexpr std::array keys{required(index("input", "accessors")), required(index("output", "accessors")),
                          text("interpolation")};
constexpr std::array animation{name, list("channels", entry<channel>), list("samplers", entry<keys>)};

// The top level.
constexpr std::array asset{required(text("version")), text("minVersion")};
constexpr std::array preamble{required(object("asset", asset)), list("extensionsRequired", any_text)};
constexpr std::array content{list("buffers", entry<buffer>),     list("bufferViews", entry<buffer_view>),
                             list("accessors", entry<accessor>), list("nodes", entry<node>),
                             list("scenes", entry<scene>),       index("scene", "scenes"),
                             list("skins", entry<skin>),         list("meshes", entry<mesh>),
                             list("images", entry<image>),       list("samplers", entry<sampler>),
                             list("textures", entry<texture>),   list("materials", entry<material>),
                             list("cameras", entry<camera>),     list("animations", entry<animation>)};

}  // namespace shapes
}  // namespace

const Shape& preamble_shape() noexcept { return shapes::entry<shapes::preamble>; }
const Shape& content_shape() noexcept { return shapes::entry<shapes::content>; }

}  // namespace weft::gltf::detail
