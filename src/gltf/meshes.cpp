#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include <glm/common.hpp>

#include "gltf/convert.hpp"

namespace weft::gltf::detail {
namespace {

using Indices = std::vector<std::uint32_t>;

/// The accessors of a VertexSet; -1 for one that it lacks.
struct Attributes {
  int positions, normals, texcoords, colors, joints, weights;

  friend auto operator<=>(const Attributes&, const Attributes&) = default;
};

int find_attribute(const tinygltf::Primitive& primitive, const std::string& name) {
  const auto found = primitive.attributes.find(name);
  return found != primitive.attributes.end() ? found->second : -1;
}

Result<Topology> topology_of(int mode) {
  switch (mode) {
    case TINYGLTF_MODE_POINTS:
      return Topology::points;
    case TINYGLTF_MODE_LINE:
    case TINYGLTF_MODE_LINE_LOOP:
    case TINYGLTF_MODE_LINE_STRIP:
      return Topology::lines;
    case TINYGLTF_MODE_TRIANGLES:
    case TINYGLTF_MODE_TRIANGLE_STRIP:
    case TINYGLTF_MODE_TRIANGLE_FAN:
      return Topology::triangles;
    default:
      return error("glTF has no mode ", mode);
  }
}

/// Turns strips, loops and fans into lists, and drops the indices at the end that make nothing whole.
Result<Indices> unroll(int mode, Indices in, Budget& budget) {
  const std::size_t count = in.size();
  Indices out;
  switch (mode) {
    case TINYGLTF_MODE_LINE_LOOP:
    case TINYGLTF_MODE_LINE_STRIP:
      WEFT_TRY(budget.spend<std::uint32_t>(2 * count));
      for (std::size_t i = 0; i + 1 < count; ++i) {
        out.insert(out.end(), {in[i], in[i + 1]});
      }
      if (mode == TINYGLTF_MODE_LINE_LOOP && count > 1) {
        out.insert(out.end(), {in.back(), in.front()});
      }
      return out;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
      WEFT_TRY(budget.spend<std::uint32_t>(3 * count));
      for (std::size_t i = 0; i + 2 < count; ++i) {
        out.insert(out.end(),
                   {in[i], in[i + 1 + i % 2], in[i + 2 - i % 2]});  // every other one is turned over
      }
      return out;
    case TINYGLTF_MODE_TRIANGLE_FAN:
      WEFT_TRY(budget.spend<std::uint32_t>(3 * count));
      for (std::size_t i = 0; i + 2 < count; ++i) {
        out.insert(out.end(), {in[i + 1], in[i + 2], in[0]});
      }
      return out;
    case TINYGLTF_MODE_LINE:
      in.resize(count - count % 2);
      return in;
    case TINYGLTF_MODE_TRIANGLES:
      in.resize(count - count % 3);
      return in;
    default:
      return in;
  }
}

// Only four joints a vertex are kept, so the weights of a file that has more must be scaled back up to 1.
Result<void> set_influences(const std::vector<glm::uvec4>& joints, VertexSet& vertices) {
  vertices.joints.resize(joints.size(), glm::u16vec4{0});
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const glm::dvec4 weights = vertices.weights[i];
    for (int c = 0; c < 4; ++c) {
      if (weights[c] < 0) {
        return error("vertex ", i, " has a negative weight");
      }
      // Exporters leave any value in a joint that has no weight.
      const std::uint32_t joint = weights[c] > 0 ? joints[i][c] : 0;
      if (joint > std::numeric_limits<std::uint16_t>::max()) {
        return error("vertex ", i, " has the joint ", joint, ", which does not fit 16 bits");
      }
      vertices.joints[i][c] = static_cast<std::uint16_t>(joint);
    }
    if (const double sum = weights.x + weights.y + weights.z + weights.w; sum > 0) {
      vertices.weights[i] = weights / sum;
    }
  }
  return {};
}

class MeshConverter {
 public:
  MeshConverter(const tinygltf::Model& model, const Accessors& accessors, Budget& budget,
                std::vector<VertexSet>& vertex_sets) noexcept
      : model_{model}, accessors_{accessors}, budget_{budget}, vertex_sets_{vertex_sets} {}

  Result<Mesh> convert(const tinygltf::Mesh& source) {
    Mesh mesh{.name = source.name, .primitives = {}};
    WEFT_TRY(convert_each("primitives", source.primitives, mesh.primitives,
                          [&](const tinygltf::Primitive& primitive) { return convert(primitive); }));
    std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    return mesh;
  }

 private:
  Result<Primitive> convert(const tinygltf::Primitive& source) {
    const Result<Topology> topology = topology_of(source.mode);
    WEFT_TRY(topology);
    const Attributes attributes = attributes_of(source);
    if (attributes.positions < 0) {
      return Primitive{};  // valid, and not to be drawn
    }
    const Result<std::uint32_t> vertex_set = find_or_read(attributes);
    WEFT_TRY(vertex_set);
    const std::vector<glm::vec3>& positions = vertex_sets_[*vertex_set].positions;
    Result<Indices> stored = read_indices(find_attribute(source, indices_attribute), positions.size());
    WEFT_TRY(stored);
    Result<Indices> indices = unroll(source.mode, *std::move(stored), budget_);
    WEFT_TRY(indices);

    Primitive primitive{.topology = *topology,
                        .vertex_set = *vertex_set,
                        .indices = *std::move(indices),
                        .material = optional_index(source.material),
                        .bounds_min = glm::vec3{std::numeric_limits<float>::max()},
                        .bounds_max = glm::vec3{std::numeric_limits<float>::lowest()}};
    for (const std::uint32_t index : primitive.indices) {
      primitive.bounds_min = glm::min(primitive.bounds_min, positions[index]);
      primitive.bounds_max = glm::max(primitive.bounds_max, positions[index]);
    }
    return primitive;
  }

  Attributes attributes_of(const tinygltf::Primitive& primitive) const {
    const int set = primitive.material >= 0 ? texcoord_set(at(model_.materials, primitive.material)) : 0;
    return {.positions = find_attribute(primitive, "POSITION"),
            .normals = find_attribute(primitive, "NORMAL"),
            .texcoords = find_attribute(primitive, "TEXCOORD_" + std::to_string(set)),
            .colors = find_attribute(primitive, "COLOR_0"),
            .joints = find_attribute(primitive, "JOINTS_0"),
            .weights = find_attribute(primitive, "WEIGHTS_0")};
  }

  Result<Indices> read_indices(int accessor, std::size_t vertex_count) {
    if (accessor < 0) {
      WEFT_TRY(budget_.spend<std::uint32_t>(vertex_count));
      Indices indices(vertex_count);
      std::iota(indices.begin(), indices.end(), 0);
      return indices;
    }
    Result<Indices> indices = accessors_.read<std::uint32_t>(accessor, ElementType::scalar);
    WEFT_TRY(indices);
    for (const std::uint32_t index : *indices) {
      if (index >= vertex_count) {
        return error("its index ", index, " is out of range: it has ", vertex_count, " vertices");
      }
    }
    return indices;
  }

  // Many exporters give every primitive of a large model the same vertices and a few indices of its own.
  Result<std::uint32_t> find_or_read(const Attributes& attributes) {
    const auto [entry, is_new] =
        known_.try_emplace(attributes, static_cast<std::uint32_t>(vertex_sets_.size()));
    if (is_new) {
      WEFT_TRY(read_vertices(attributes, vertex_sets_.emplace_back()));
    }
    return entry->second;
  }

  Result<void> read_vertices(const Attributes& from, VertexSet& vertices) const {
    const std::size_t count = accessors_.count(from.positions);
    const auto read = [&]<class T>(int accessor, ElementType type, std::vector<T>& out) -> Result<void> {
      if (accessor < 0) {
        return {};
      }
      if (accessors_.count(accessor) != count) {
        return error("accessors[", accessor, "] has ", accessors_.count(accessor),
                     " elements, but there are ", count, " positions");
      }
      Result<std::vector<T>> elements = accessors_.read<T>(accessor, type, T{1});  // pads RGB to opaque
      WEFT_TRY(elements);
      out = *std::move(elements);
      return {};
    };

    if ((from.joints < 0) != (from.weights < 0)) {
      return error("it must have both JOINTS_0 and WEIGHTS_0, or neither");
    }
    const bool rgb = from.colors >= 0 && accessors_.has_type(from.colors, ElementType::vec3);
    std::vector<glm::uvec4> joints;
    WEFT_TRY(read(from.positions, ElementType::vec3, vertices.positions));
    WEFT_TRY(read(from.normals, ElementType::vec3, vertices.normals));
    WEFT_TRY(read(from.texcoords, ElementType::vec2, vertices.texcoords));
    WEFT_TRY(read(from.colors, rgb ? ElementType::vec3 : ElementType::vec4, vertices.colors));
    WEFT_TRY(read(from.joints, ElementType::vec4, joints));
    WEFT_TRY(read(from.weights, ElementType::vec4, vertices.weights));
    return set_influences(joints, vertices);
  }

  const tinygltf::Model& model_;
  const Accessors& accessors_;
  Budget& budget_;
  std::vector<VertexSet>& vertex_sets_;
  std::map<Attributes, std::uint32_t> known_;  // to an index into vertex_sets_
};

}  // namespace

Result<void> convert_meshes(const tinygltf::Model& model, const Accessors& accessors, Budget& budget,
                            Asset& asset) {
  MeshConverter converter{model, accessors, budget, asset.vertex_sets};
  return convert_each("meshes", model.meshes, asset.meshes,
                      [&](const tinygltf::Mesh& mesh) { return converter.convert(mesh); });
}

}  // namespace weft::gltf::detail
