#include "snapshot/layouts.hpp"

#include <algorithm>
#include <span>

#include "snapshot/numbers.hpp"
#include "snapshot/shapes.hpp"

namespace weft::detail {
namespace {

/// More than any input holds. Sizes stop here, so their sums and products with a count cannot overflow.
constexpr std::uint64_t beyond_any_size = std::uint64_t{1} << 62U;

bool holds_a_count(TypeKind kind) noexcept { return kind == TypeKind::list || kind == TypeKind::optional; }

Result<void> read_layout(ByteReader& in, MemoryBudget& budget, SavedLayout& layout) {
  layout.kind = in.get<TypeKind>();
  if (layout.kind == TypeKind::array) {
    layout.length = in.get<std::uint32_t>();
  }
  if (layout.kind == TypeKind::array || holds_a_count(layout.kind)) {
    layout.element = in.get<std::uint32_t>();
  } else if (layout.kind == TypeKind::structure) {
    const std::uint32_t count = in.get_count(2 * sizeof(std::uint32_t));
    if (Result<void> allowed = budget.spend(count, sizeof(SavedLayout::Field)); !allowed) {
      return allowed;
    }
    layout.fields.resize(count);
    for (SavedLayout::Field& field : layout.fields) {
      field.name = in.get_text();
      field.layout = in.get<std::uint32_t>();
    }
  }
  return budget.spend(1, sizeof(SavedLayout));
}

bool is_possible(const SavedLayout& layout, std::uint32_t index, std::uint32_t count) noexcept {
  const auto is_later = [=](std::uint32_t other) { return index < other && other < count; };
  if (layout.kind == TypeKind::array) {
    return layout.length != 0 && is_later(layout.element);
  }
  return layout.kind <= TypeKind::structure && layout.element < count &&
         std::ranges::all_of(layout.fields, is_later, &SavedLayout::Field::layout);
}

}  // namespace

std::uint32_t SavedLayouts::add(const TypeShape& shape) {
  Enclosing enclosing;
  const std::uint32_t root = describe(saved_form(shape), enclosing);
  measure_from(root);
  return root;
}

std::uint32_t SavedLayouts::describe(const TypeShape& shape, Enclosing& enclosing) {
  const auto index = static_cast<std::uint32_t>(layouts_.size());
  layouts_.emplace_back();
  enclosing.emplace_back(&shape, index);

  SavedLayout layout;
  layout.kind = shape.kind;
  layout.length = static_cast<std::uint32_t>(shape.length);
  if (shape.element != nullptr) {
    const TypeShape& element = saved_form(shape.element());
    const auto outer = std::ranges::find(enclosing, &element, &Enclosing::value_type::first);
    layout.element =
        holds_a_count(shape.kind) && outer != enclosing.end() ? outer->second : describe(element, enclosing);
  }
  for (const TypeField& field : shape.fields) {
    layout.fields.push_back({std::string{field.name}, describe(saved_form(field.shape()), enclosing)});
  }

  enclosing.pop_back();
  layouts_[index] = std::move(layout);
  return index;
}

void SavedLayouts::measure_from(std::size_t first) noexcept {
  for (std::size_t index = layouts_.size(); index-- > first;) {
    SavedLayout& layout = layouts_[index];
    if (layout.kind <= TypeKind::entity) {
      layout.least_size = scalar_size(layout.kind);
    } else if (layout.kind == TypeKind::array) {
      const SavedLayout& element = layouts_[layout.element];
      layout.least_size = std::min(element.least_size, beyond_any_size / layout.length) * layout.length;
      layout.has_one_size = element.has_one_size;
    } else if (layout.kind == TypeKind::structure) {
      layout.least_size = layout.fields.empty() ? 1 : 0;
      for (const SavedLayout::Field& field : layout.fields) {
        layout.least_size = std::min(layout.least_size + layouts_[field.layout].least_size, beyond_any_size);
        layout.has_one_size = layout.has_one_size && layouts_[field.layout].has_one_size;
      }
    } else {
      layout.least_size = layout.kind == TypeKind::optional ? 1 : sizeof(std::uint32_t);
      layout.has_one_size = false;
    }
    layout.unwrapped = static_cast<std::uint32_t>(index);
    if (layout.fields.size() == 1 || layout.length == 1) {
      layout.unwrapped =
          layouts_[layout.length == 1 ? layout.element : layout.fields.front().layout].unwrapped;
    }
  }
}

void SavedLayouts::write(ByteWriter& out) const {
  out.put_count(layouts_.size());
  for (const SavedLayout& layout : layouts_) {
    out.put(layout.kind);
    if (layout.kind == TypeKind::array) {
      out.put(layout.length);
    }
    if (layout.kind == TypeKind::array || holds_a_count(layout.kind)) {
      out.put(layout.element);
    } else if (layout.kind == TypeKind::structure) {
      out.put_count(layout.fields.size());
      for (const SavedLayout::Field& field : layout.fields) {
        out.put_text(field.name);
        out.put(field.layout);
      }
    }
  }
}

Result<SavedLayouts> SavedLayouts::read(ByteReader& in, MemoryBudget& budget) {
  SavedLayouts read;
  const std::uint32_t count = in.get_count(1);
  if (count > max_count) {
    return Error{"it has " + std::to_string(count) + " layouts, and the limit is " +
                 std::to_string(max_count)};
  }
  for (std::uint32_t index = 0; index < count; ++index) {
    SavedLayout& layout = read.layouts_.emplace_back();
    if (const Result<void> allowed = read_layout(in, budget, layout); !allowed) {
      return allowed.error();
    }
    if (!in.overran() && !is_possible(layout, index, count)) {
      return Error{"its layout " + std::to_string(index) + " describes no possible value"};
    }
  }
  if (in.overran()) {
    return ByteReader::overrun();
  }
  read.measure_from(0);
  return read;
}

Result<void> SavedLayouts::skip(ByteReader& in, std::uint32_t index, std::uint64_t count,
                                unsigned depth) const {
  const SavedLayout& layout = layouts_[layouts_[index].unwrapped];
  if (!in.holds(count, layout.least_size)) {
    return ByteReader::overrun();
  }
  if (layout.has_one_size) {
    in.take(count * layout.least_size);
    return {};
  }
  if (depth > 4 * max_value_depth) {  // here structures count as well
    return too_deep();
  }
  Result<void> skipped;
  for (; skipped && count != 0; --count) {
    if (layout.kind == TypeKind::string) {
      in.get_text();
    } else if (layout.kind != TypeKind::structure) {
      const std::uint32_t length =
          layout.kind == TypeKind::array ? layout.length : get_length(in, layout.kind);
      skipped = skip(in, layout.element, length, depth + 1);
    }
    for (auto field = layout.fields.begin(); skipped && field != layout.fields.end(); ++field) {
      skipped = skip(in, field->layout, 1, depth + 1);
    }
  }
  return in.overran() ? ByteReader::overrun() : skipped;
}

}  // namespace weft::detail
