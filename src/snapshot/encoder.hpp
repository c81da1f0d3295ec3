#pragma once

#include <cstddef>
#include <vector>

#include <weft/snapshot/type_shape.hpp>

#include "snapshot/bytes.hpp"

namespace weft::detail {

/// Writes values of one shape. It works out once which bytes can be copied together, so that a column of
/// plain numbers with no padding is a single copy.
class Encoder {
 public:
  explicit Encoder(const TypeShape& shape);

  /// Fails if a value nests too deeply, or holds 2^32 of something.
  Result<void> write(const std::byte* values, std::size_t count, ByteWriter& out) const {
    return run(0, values, count, out, 0);
  }

 private:
  struct Step {
    /// Null for `size` bytes that are copied. A structure stands for the byte of one that has no fields.
    const TypeShape* shape;
    std::size_t offset;
    std::size_t size;
    std::size_t element;  ///< A routine.
  };

  struct Routine {
    const TypeShape* shape;
    std::vector<Step> steps;
  };

  static bool is_one_copy(const Routine& routine) noexcept;
  std::size_t routine_for(const TypeShape& shape);
  void add_steps(const TypeShape& shape, std::size_t offset, std::vector<Step>& steps);
  Result<void> run(std::size_t routine, const std::byte* values, std::size_t count, ByteWriter& out,
                   unsigned depth) const;
  Result<void> run_step(const Step& step, const std::byte* value, ByteWriter& out, unsigned depth) const;

  std::vector<Routine> routines_;
};

}  // namespace weft::detail
