#include "snapshot/encoder.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "snapshot/shapes.hpp"

namespace weft::detail {
namespace {

Result<void> put_length(ByteWriter& out, TypeKind kind, std::size_t length) {
  if (length > std::numeric_limits<std::uint32_t>::max()) {
    return Error{"it has a " + std::string{to_string(kind)} + " longer than 2^32 - 1"};
  }
  kind == TypeKind::optional ? out.put(static_cast<std::uint8_t>(length)) : out.put_count(length);
  return {};
}

}  // namespace

Encoder::Encoder(const TypeShape& shape) { routine_for(shape); }

bool Encoder::is_one_copy(const Routine& routine) noexcept {
  return routine.steps.size() == 1 && routine.steps.front().shape == nullptr &&
         routine.steps.front().size == routine.shape->size;
}

std::size_t Encoder::routine_for(const TypeShape& shape) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(routines_, &shape, &Routine::shape) - routines_.begin());
  if (index == routines_.size()) {
    routines_.push_back({&shape, {}});  // first, since a type may hold a list of itself
    std::vector<Step> steps;
    add_steps(shape, 0, steps);
    routines_[index].steps = std::move(steps);
  }
  return index;
}

void Encoder::add_steps(const TypeShape& shape, std::size_t offset, std::vector<Step>& steps) {
  const auto copy = [&](std::size_t size) {
    if (!steps.empty() && steps.back().shape == nullptr &&
        steps.back().offset + steps.back().size == offset) {
      steps.back().size += size;
    } else {
      steps.push_back({nullptr, offset, size, 0});
    }
  };
  if (shape.kind <= TypeKind::entity) {
    copy(shape.size);
  } else if (!shape.fields.empty()) {
    const std::vector<std::size_t> offsets = field_offsets(shape);
    for (std::size_t field = 0; field < offsets.size(); ++field) {
      add_steps(shape.fields[field].shape(), offset + offsets[field], steps);
    }
  } else if (const std::size_t element = shape.element != nullptr ? routine_for(shape.element()) : 0;
             shape.kind == TypeKind::array && is_one_copy(routines_[element])) {
    copy(shape.length * shape.element().size);
  } else {
    steps.push_back({&shape, offset, 0, element});
  }
}

Result<void> Encoder::run(std::size_t routine, const std::byte* values, std::size_t count, ByteWriter& out,
                          unsigned depth) const {
  const Routine& plan = routines_[routine];
  if (depth > max_value_depth && count != 0) {
    return too_deep();
  }
  if (is_one_copy(plan)) {
    out.put_bytes(values, count * plan.shape->size);
    return {};
  }
  for (; count != 0; --count, values += plan.shape->size) {
    for (const Step& step : plan.steps) {
      if (step.shape == nullptr) {
        out.put_bytes(values + step.offset, step.size);
      } else if (Result<void> written = run_step(step, values + step.offset, out, depth); !written) {
        return written;
      }
    }
  }
  return {};
}

Result<void> Encoder::run_step(const Step& step, const std::byte* value, ByteWriter& out,
                               unsigned depth) const {
  const TypeShape& shape = *step.shape;
  depth += depth_added_by(shape.kind);
  switch (shape.kind) {
    case TypeKind::string: {
      const std::string& text = *reinterpret_cast<const std::string*>(value);
      Result<void> fits = put_length(out, shape.kind, text.size());
      out.put_bytes(text.data(), fits ? text.size() : 0);
      return fits;
    }
    case TypeKind::array:
      return run(step.element, value, shape.length, out, depth);
    case TypeKind::list:
    case TypeKind::optional: {
      const std::size_t count = shape.operations.count(value);
      const void* elements = shape.operations.elements(const_cast<std::byte*>(value));  // only read
      const Result<void> fits = put_length(out, shape.kind, count);
      return fits ? run(step.element, static_cast<const std::byte*>(elements), count, out, depth) : fits;
    }
    case TypeKind::converted:
      return shape.operations.view(value, [&](void* saved) {
        return run(step.element, static_cast<std::byte*>(saved), 1, out, depth);
      });
    default:
      out.put(std::uint8_t{0});
      return {};
  }
}

}  // namespace weft::detail
