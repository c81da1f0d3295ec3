#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <tiny_gltf.h>

#include "gltf/budget.hpp"
#include "gltf/container.hpp"
#include "gltf/errors.hpp"

namespace weft::gltf::detail {

/// How many components an element has. The values are tinygltf's.
enum class ElementType : std::uint8_t {
  scalar = TINYGLTF_TYPE_SCALAR,
  vec2 = TINYGLTF_TYPE_VEC2,
  vec3 = TINYGLTF_TYPE_VEC3,
  vec4 = TINYGLTF_TYPE_VEC4,
  mat4 = TINYGLTF_TYPE_MAT4,
};

/// Reads a document's accessors as arrays, whatever their layout in the file.
class Accessors {
 public:
  /// Fails unless every accessor, used or not, lies within its buffer views. It borrows its arguments.
  static Result<Accessors> open(const tinygltf::Model& model, std::span<const Bytes> views, Budget& budget);

  std::size_t count(int index) const noexcept;
  bool has_type(int index, ElementType type) const noexcept;

  /// Reads an accessor that must be of `type`, paying from the budget. `T` is made of floats, which come back
  /// finite, or of std::uint32_t. Where it has more components than `type`, they are those of `padding`.
  template <class T>
  Result<std::vector<T>> read(int index, ElementType type, const T& padding = T{0}) const {
    if (const Result<void> paid = budget_->spend<T>(count(index)); !paid) {
      return error_in("accessors", static_cast<std::size_t>(index), paid.error());
    }
    std::vector<T> elements(count(index), padding);
    WEFT_TRY(
        decode(index, type, {std::as_writable_bytes(std::span{elements}), sizeof(T), holds_floats<T>()}));
    return elements;
  }

  /// Where decoded elements go. Each component takes four bytes.
  struct Output {
    std::span<std::byte> bytes;
    std::size_t stride;
    bool floats;
  };

 private:
  Accessors(const tinygltf::Model& model, std::span<const Bytes> views, Budget& budget) noexcept
      : model_{&model}, views_{views}, budget_{&budget} {}

  template <class T>
  static constexpr bool holds_floats() noexcept {
    if constexpr (std::is_class_v<T>) {
      return std::is_same_v<typename T::value_type, float>;
    } else {
      return std::is_same_v<T, float>;
    }
  }

  std::size_t stride_of(const tinygltf::Accessor& accessor) const noexcept;
  Result<void> check(const tinygltf::Accessor& accessor) const;
  Result<void> decode(int index, ElementType type, const Output& output) const;
  Result<void> apply_sparse(const tinygltf::Accessor& accessor, const Output& output) const;

  const tinygltf::Model* model_;
  std::span<const Bytes> views_;
  Budget* budget_;
};

}  // namespace weft::gltf::detail
