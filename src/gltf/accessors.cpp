#include "gltf/accessors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

#include "gltf/document.hpp"

namespace weft::gltf::detail {
namespace {

using Output = Accessors::Output;

/// In bytes; 0 for a type that glTF does not have.
std::size_t component_size(int component_type) noexcept {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return 1;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return 2;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return 4;
    default:
      return 0;
  }
}

bool is_unsigned(int component_type) noexcept {
  return component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
         component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
         component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

std::size_t component_count(const tinygltf::Accessor& accessor) noexcept {
  return static_cast<std::size_t>(
      tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)));
}

std::size_t element_size(const tinygltf::Accessor& accessor) noexcept {
  const std::size_t size = component_size(accessor.componentType);
  const auto padded = [](std::size_t column) { return (column + 3) / 4 * 4; };
  switch (accessor.type) {
    case TINYGLTF_TYPE_MAT2:
      return 2 * padded(2 * size);
    case TINYGLTF_TYPE_MAT3:
      return 3 * padded(3 * size);
    default:
      return component_count(accessor) * size;
  }
}

std::string_view name_of(ElementType type) noexcept {
  switch (type) {
    case ElementType::scalar:
      return "SCALAR";
    case ElementType::vec2:
      return "VEC2";
    case ElementType::vec3:
      return "VEC3";
    case ElementType::vec4:
      return "VEC4";
    case ElementType::mat4:
      break;
  }
  return "MAT4";
}

/// Whether `count` elements of `size` bytes, `stride` apart from `offset` on, lie in `view`. Nothing
/// overflows.
bool fits(Bytes view, std::size_t offset, std::size_t count, std::size_t size, std::size_t stride) noexcept {
  if (offset > view.size()) {
    return false;
  }
  const std::size_t room = view.size() - offset;
  return count == 0 || (size <= room && count - 1 <= (room - size) / stride);
}

/// Elements as the file stores them.
struct Input {
  const std::byte* bytes;
  std::size_t stride;
  std::size_t components;
  int component_type;
  bool normalized;
};

template <class Stored>
bool unpack_as(const Input& input, const Output& output) noexcept {
  constexpr auto largest = static_cast<float>(std::numeric_limits<Stored>::max());
  const bool normalized = input.normalized && std::is_integral_v<Stored>;
  bool finite = true;
  for (std::size_t i = 0; i < output.bytes.size() / output.stride; ++i) {
    for (std::size_t c = 0; c < input.components; ++c) {
      Stored stored{};
      std::memcpy(&stored, input.bytes + i * input.stride + c * sizeof stored, sizeof stored);
      std::byte* const target = &output.bytes[i * output.stride + c * 4];
      if (output.floats) {
        const auto plain = static_cast<float>(stored);
        const float value = normalized ? std::max(plain / largest, -1.0F) : plain;
        finite = finite && std::isfinite(value);
        std::memcpy(target, &value, sizeof value);
      } else if constexpr (std::is_unsigned_v<Stored>) {
        const std::uint32_t value = stored;
        std::memcpy(target, &value, sizeof value);
      }
    }
  }
  return finite;
}

/// Fills `output`, and returns whether all of it is finite.
bool unpack(const Input& input, const Output& output) noexcept {
  switch (input.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return unpack_as<std::int8_t>(input, output);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return unpack_as<std::uint8_t>(input, output);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return unpack_as<std::int16_t>(input, output);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return unpack_as<std::uint16_t>(input, output);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return unpack_as<std::uint32_t>(input, output);
    default:
      return unpack_as<float>(input, output);
  }
}

Input elements_at(const std::byte* bytes, std::size_t stride, const tinygltf::Accessor& accessor) noexcept {
  return {bytes, stride, component_count(accessor), accessor.componentType, accessor.normalized};
}

// tinygltf's sizes are ints in some places. The schema has ruled out negative ones.
std::size_t to_size(auto value) noexcept { return static_cast<std::size_t>(value); }

constexpr std::string_view not_finite = "it holds a number that is not finite";

}  // namespace

Result<Accessors> Accessors::open(const tinygltf::Model& model, std::span<const Bytes> views,
                                  Budget& budget) {
  const Accessors accessors{model, views, budget};
  for (std::size_t i = 0; i < model.accessors.size(); ++i) {
    if (const Result<void> checked = accessors.check(model.accessors[i]); !checked) {
      return error_in("accessors", i, checked.error());
    }
  }
  return accessors;
}

std::size_t Accessors::count(int index) const noexcept { return at(model_->accessors, index).count; }

bool Accessors::has_type(int index, ElementType type) const noexcept {
  return at(model_->accessors, index).type == static_cast<int>(type);
}

std::size_t Accessors::stride_of(const tinygltf::Accessor& accessor) const noexcept {
  const std::size_t stride = at(model_->bufferViews, accessor.bufferView).byteStride;
  return stride != 0 ? stride : element_size(accessor);
}

Result<void> Accessors::check(const tinygltf::Accessor& accessor) const {
  const std::size_t size = element_size(accessor);
  if (size == 0) {
    return error("glTF has no componentType ", accessor.componentType);
  }
  if (accessor.count > std::numeric_limits<std::uint32_t>::max()) {
    return error("its count of ", accessor.count, " does not fit 32 bits");
  }
  if (accessor.bufferView >= 0) {
    if (stride_of(accessor) < size) {
      return error("its elements of ", size, " bytes overlap at a byteStride of ", stride_of(accessor));
    }
    if (!fits(views_[to_size(accessor.bufferView)], accessor.byteOffset, accessor.count, size,
              stride_of(accessor))) {
      return error("its ", accessor.count, " elements reach past the end of bufferViews[",
                   accessor.bufferView, "]");
    }
  }
  if (const auto& sparse = accessor.sparse; sparse.isSparse) {
    if (!is_unsigned(sparse.indices.componentType)) {
      return error("its sparse indices must be unsigned integers");
    }
    const auto part_fits = [&](const auto& part, std::size_t part_size) {
      return fits(views_[to_size(part.bufferView)], to_size(part.byteOffset), to_size(sparse.count),
                  part_size, part_size);
    };
    if (!part_fits(sparse.indices, component_size(sparse.indices.componentType)) ||
        !part_fits(sparse.values, size)) {
      return error("its ", sparse.count, " sparse elements reach past the end of their buffer view");
    }
  }
  return {};
}

Result<void> Accessors::decode(int index, ElementType type, const Output& output) const {
  const tinygltf::Accessor& accessor = at(model_->accessors, index);
  if (!has_type(index, type)) {
    return error("accessors[", index, "] must be of type ", name_of(type));
  }
  if (!output.floats && !is_unsigned(accessor.componentType)) {
    return error("accessors[", index, "] must hold unsigned integers");
  }

  // With no buffer view, every element is read from the same zeros.
  static constexpr std::array<std::byte, 64> zeros{};
  const Input input = accessor.bufferView < 0
                          ? elements_at(zeros.data(), 0, accessor)
                          : elements_at(views_[to_size(accessor.bufferView)].data() + accessor.byteOffset,
                                        stride_of(accessor), accessor);
  if (!unpack(input, output)) {
    return error("accessors[", index, "]: ", not_finite);
  }
  if (const Result<void> applied = apply_sparse(accessor, output); !applied) {
    return error_in("accessors", to_size(index), applied.error());
  }
  return {};
}

Result<void> Accessors::apply_sparse(const tinygltf::Accessor& accessor, const Output& output) const {
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) {
    return {};
  }
  const auto start_of = [&](const auto& part) {
    return views_[to_size(part.bufferView)].data() + part.byteOffset;
  };
  const std::size_t index_size = component_size(sparse.indices.componentType);
  const std::size_t size = element_size(accessor);

  std::size_t least = 0;
  for (std::size_t i = 0; i < to_size(sparse.count); ++i) {
    std::size_t target = 0;
    std::memcpy(&target, start_of(sparse.indices) + i * index_size, index_size);  // little-endian
    if (target >= accessor.count) {
      return error("its sparse index ", target, " is out of range: it has ", accessor.count, " elements");
    }
    if (target < least) {
      return error("its sparse indices do not increase");
    }
    least = target + 1;
    const Output element{output.bytes.subspan(target * output.stride, output.stride), output.stride,
                         output.floats};
    if (!unpack(elements_at(start_of(sparse.values) + i * size, size, accessor), element)) {
      return error(not_finite);
    }
  }
  return {};
}

}  // namespace weft::gltf::detail
