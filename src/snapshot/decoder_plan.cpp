// How a Decoder works out its steps.
#include <algorithm>
#include <map>

#include "snapshot/decoder.hpp"
#include "snapshot/numbers.hpp"
#include "snapshot/shapes.hpp"

namespace weft::detail {

class Decoder::Planner {
 public:
  explicit Planner(Decoder& decoder) noexcept : decoder_{decoder}, layouts_{*decoder.layouts_} {}

  /// Lists are put off, so the recursion follows the shape and not what a file makes up.
  Result<void> plan(std::uint32_t layout, const TypeShape& shape) {
    put_off(layout, shape, "");
    while (!unplanned_.empty()) {
      const std::size_t index = unplanned_.back();
      unplanned_.pop_back();
      Routine routine = decoder_.routines_[index];
      if (Result<void> added = add(routine, routine.layout, *routine.shape, 0, routine.path); !added) {
        return added;
      }
      decoder_.routines_[index] = std::move(routine);
    }
    return {};
  }

 private:
  /// Layouts that share their parts could ask for work without end. No real type comes near this.
  static constexpr std::size_t max_work = std::size_t{1} << 22U;

  Error too_large() const { return decoder_.fault("", "has a saved layout that is too large"); }

  std::size_t put_off(std::uint32_t layout, const TypeShape& shape, const std::string& path) {
    const auto [entry, is_new] = known_.try_emplace({layout, &shape}, decoder_.routines_.size());
    if (is_new) {
      decoder_.routines_.push_back({layout, &shape, path, {}, {}});
      unplanned_.push_back(entry->second);
    }
    return entry->second;
  }

  static void add_copy(Routine& routine, std::size_t offset, std::size_t size) {
    Step* last = routine.steps.empty() ? nullptr : &routine.steps.back();
    if (last != nullptr && last->action == Action::copy && last->offset + last->count == offset) {
      last->count += size;
    } else {
      routine.steps.push_back({.action = Action::copy, .offset = offset, .count = size});
    }
  }

  void add_skip(Routine& routine, std::uint32_t layout, std::uint64_t count, std::string dropped) {
    routine.steps.push_back({.action = Action::skip, .count = count, .layout = layout});
    work_ += 16 + dropped.size();
    decoder_.dropped_.push_back(std::move(dropped));
  }

  Result<void> add(Routine& routine, std::uint32_t layout, const TypeShape& shape, std::size_t offset,
                   const std::string& path) {
    work_ += 16 + path.size();
    if (work_ > max_work) {
      return too_large();
    }
    const SavedLayout& saved = layouts_[layout];
    Step step{.action = Action::string, .offset = offset, .layout = layout, .shape = &shape, .path = path};
    if (shape.kind == TypeKind::converted) {
      step.action = Action::converted;
      step.element = put_off(layout, shape.element(), path);
    } else if (saved.kind != shape.kind) {
      if (!is_number(saved.kind) || !is_number(shape.kind)) {
        return decoder_.fault(path, "was saved as " + std::string{to_string(saved.kind)} +
                                        ", which cannot become " + std::string{to_string(shape.kind)});
      }
      step.action = Action::number;
    } else if (shape.kind <= TypeKind::entity) {
      if (shape.kind == TypeKind::boolean || shape.kind == TypeKind::entity) {
        routine.suspects.push_back({shape.kind, offset, path});
      }
      add_copy(routine, offset, shape.size);
      return {};
    } else if (shape.kind == TypeKind::structure) {
      return add_fields(routine, step);
    } else if (shape.kind == TypeKind::array) {
      return add_array(routine, std::move(step));
    } else if (shape.kind != TypeKind::string) {
      step.action = Action::list;
      step.element =
          put_off(saved.element, shape.element(), shape.kind == TypeKind::list ? path + "[]" : path);
    }
    routine.steps.push_back(std::move(step));
    return {};
  }

  /// A field takes what was saved under its former name only if nothing was under its present one.
  static std::vector<std::string_view> names_in(const SavedLayout& saved, const TypeShape& shape) {
    std::vector<std::string_view> names;
    for (const TypeField& field : shape.fields) {
      const bool is_as_saved = field.former_name.empty() ||
                               std::ranges::count(saved.fields, field.name, &SavedLayout::Field::name) != 0;
      names.push_back(is_as_saved ? field.name : field.former_name);
    }
    // A field that has since taken over a former name is new.
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (names[index] == shape.fields[index].name && std::ranges::count(names, names[index]) > 1) {
        names[index] = {};
      }
    }
    return names;
  }

  Result<void> add_fields(Routine& routine, const Step& whole) {
    const SavedLayout& saved = layouts_[whole.layout];
    const TypeShape& shape = *whole.shape;
    if (saved.fields.empty()) {
      routine.steps.push_back({.action = Action::skip, .count = 1, .layout = whole.layout});
    }
    const std::string prefix = whole.path.empty() ? "" : whole.path + '.';
    const std::vector<std::size_t> offsets = field_offsets(shape);
    const std::vector<std::string_view> names = names_in(saved, shape);
    std::vector<bool> is_taken(names.size());
    for (const SavedLayout::Field& field : saved.fields) {
      const auto index = static_cast<std::size_t>(std::ranges::find(names, field.name) - names.begin());
      if (index == names.size() || field.name.empty()) {
        add_skip(routine, field.layout, 1, prefix + field.name);
        if (work_ > max_work) {
          return too_large();
        }
        continue;
      }
      const std::string path = prefix + std::string{shape.fields[index].name};
      if (is_taken[index]) {
        return decoder_.fault(path, "was saved twice");
      }
      is_taken[index] = true;
      if (Result<void> added =
              add(routine, field.layout, shape.fields[index].shape(), whole.offset + offsets[index], path);
          !added) {
        return added;
      }
    }
    return {};
  }

  Result<void> add_array(Routine& routine, Step step) {
    const SavedLayout& saved = layouts_[step.layout];
    const std::size_t kept = std::min<std::size_t>(saved.length, step.shape->length);
    Routine each{saved.element, &step.shape->element(), step.path + "[]", {}, {}};
    if (Result<void> added = add(each, each.layout, *each.shape, 0, each.path); !added) {
      return added;
    }
    const std::string rest = step.path + '[' + std::to_string(kept) + "...]";
    if (is_one_copy(each) && each.suspects.empty()) {
      add_copy(routine, step.offset, kept * each.shape->size);
    } else {
      step.action = Action::array;
      step.count = kept;
      step.element = decoder_.routines_.size();
      decoder_.routines_.push_back(std::move(each));
      routine.steps.push_back(std::move(step));
    }
    if (kept < saved.length) {
      add_skip(routine, saved.element, saved.length - kept, rest);
    }
    return {};
  }

  Decoder& decoder_;
  const SavedLayouts& layouts_;
  std::map<std::pair<std::uint32_t, const TypeShape*>, std::size_t> known_;
  std::vector<std::size_t> unplanned_;
  std::size_t work_ = 0;
};

std::size_t Decoder::footprint() const noexcept {
  std::size_t bytes = 0;
  for (const Routine& routine : routines_) {
    bytes +=
        sizeof(Routine) + routine.path.size() + routine.steps.size() * (sizeof(Step) + routine.path.size());
  }
  for (const std::string& path : dropped_) {
    bytes += 3 * sizeof(std::string) + 2 * path.size() + type_.size();
  }
  return bytes;
}

Result<Decoder> Decoder::make(const SavedLayouts& layouts, std::uint32_t layout, const TypeShape& shape,
                              std::string type) {
  Decoder decoder{layouts, std::move(type)};
  if (const Result<void> planned = Planner{decoder}.plan(layout, shape); !planned) {
    return planned.error();
  }
  return decoder;
}

}  // namespace weft::detail
