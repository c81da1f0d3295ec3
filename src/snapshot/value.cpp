#include <weft/snapshot/value.hpp>

#include <algorithm>
#include <limits>

#include "ecs/world_parts.hpp"
#include "snapshot/extension.hpp"
#include "snapshot/numbers.hpp"
#include "snapshot/shapes.hpp"
#include "snapshot/value_path.hpp"

namespace weft {
namespace detail {
namespace {

std::string joined_path(std::string_view start, std::string_view rest) {
  const bool needs_dot = !start.empty() && !rest.empty() && rest.front() != '[' && rest.front() != ' ';
  return std::string{start}.append(needs_dot ? "." : "").append(rest);
}

/// An error of visit_part(), with the type's name in front.
Result<void> visit_in(const ValueRoot& root, const TypeShape& shape, const void* value, std::string_view path,
                      Intent intent, VisitPart visit) {
  // Only a ValueEditor writes, and it was made from something that is not const.
  const Result<void> visited =
      visit_part(shape, static_cast<std::byte*>(const_cast<void*>(value)), path, intent, visit);
  return visited ? visited : Error{joined_path(root.type, visited.error().message)};
}

Result<void> visit_component(const ValueRoot& root, TypeId type, const TypeShape& shape,
                             std::string_view path, Intent intent, VisitPart visit) {
  if (!root.world->alive(root.entity)) {
    return Error{"there is no " + root.type + ", since its entity is not alive"};
  }
  const Storage& storage = Inside::storage(*root.world);
  const Row row = storage.row_of(root.entity);
  const Column* column = row.archetype().find(type);
  if (column == nullptr) {
    return Error{"entity " + std::to_string(root.entity.index()) + " has no " + root.type};
  }
  Result<void> visited = visit_in(root, shape, row.cell(*column), path, intent, visit);
  if (visited && intent == Intent::write) {
    storage.stamp(row, *column);
  }
  return visited;
}

Result<void> visit_value(const ValueRoot& root, std::string_view path, Intent intent, VisitPart visit) {
  if (root.world == nullptr) {
    return visit_in(root, *root.shape, root.object, path, intent, visit);
  }
  const TypeInfo* type = type_context().find(root.type);
  if (type == nullptr) {
    return Error{"the type " + root.type + " is unknown"};
  }
  const TypeShape* shape = type->size == 0 ? &tag_shape : type_context().shape(type->id);
  if (shape == nullptr) {
    return not_reflected(*type);
  }
  const WorldParts& parts = Inside::parts(*root.world);
  if (checked_build && (type->size != 0 || root.holder == Holder::resource)) {
    parts.check_declared(*root.world, {type->id, root.holder, intent == Intent::write});
  }
  if (root.holder == Holder::component) {
    return visit_component(root, type->id, *shape, path, intent, visit);
  }
  const std::byte* resource = parts.resources.find(type->id);
  return resource != nullptr ? visit_in(root, *shape, resource, path, intent, visit)
                             : Error{"the world has no resource " + root.type};
}

/// Visits what an optional holds, with errors as a VisitPart gives them.
Result<void> visit_content(const TypeShape& optional, std::byte* value, Intent intent, VisitPart visit) {
  const Result<void> visited =
      visit_part(optional.element(), element_at(optional, value, 0), "", intent, visit);
  return visited ? visited : Error{visited.error().message.substr(1)};
}

Error wrong_kind(TypeKind has, std::string_view verb, TypeKind asked) {
  return {"is of kind " + std::string{to_string(has)} + ", and cannot be " + std::string{verb} + ' ' +
          std::string{to_string(asked)}};
}

/// For a string or an entity.
void copy_plain(TypeKind kind, const void* from, void* to) {
  if (kind == TypeKind::string) {
    *static_cast<std::string*>(to) = *static_cast<const std::string*>(from);
  } else {
    *static_cast<Entity*>(to) = *static_cast<const Entity*>(from);
  }
}

Result<void> read_plain(const TypeShape& shape, std::byte* part, TypeKind kind, void* value) {
  if (shape.kind == TypeKind::optional) {
    const auto read = [&](const TypeShape& inner, std::byte* held) {
      return read_plain(inner, held, kind, value);
    };
    return count_parts(shape, part) != 0 ? visit_content(shape, part, Intent::read, read) : Error{"is empty"};
  }
  if (is_number(shape.kind) && is_number(kind)) {
    if (!convert_number(shape.kind, part, kind, static_cast<std::byte*>(value))) {
      return Error{"is " + number_text(shape.kind, part) + ", which " + std::string{to_string(kind)} +
                   " cannot hold exactly"};
    }
  } else if (shape.kind == kind) {
    copy_plain(kind, part, value);
  } else {
    return wrong_kind(shape.kind, "read as", kind);
  }
  return {};
}

Result<void> write_plain(const TypeShape& shape, std::byte* part, TypeKind kind, const void* value) {
  if (shape.kind == TypeKind::optional) {
    const std::size_t before = count_parts(shape, part);
    shape.operations.resize(part, 1);
    Result<void> written = visit_content(
        shape, part, Intent::write,
        [&](const TypeShape& inner, std::byte* held) { return write_plain(inner, held, kind, value); });
    shape.operations.resize(part, written ? 1 : before);
    return written;
  }
  if (is_number(shape.kind) && is_number(kind)) {
    if (const auto* number = static_cast<const std::byte*>(value);
        !round_number(kind, number, shape.kind, part)) {
      return Error{"is of kind " + std::string{to_string(shape.kind)} + ", which cannot hold " +
                   number_text(kind, number)};
    }
  } else if (shape.kind == kind) {
    copy_plain(kind, value, part);
  } else {
    return wrong_kind(shape.kind, "set from", kind);
  }
  return {};
}

Result<void> resize_part(const TypeShape& shape, std::byte* part, std::size_t size) {
  if (shape.operations.resize == nullptr) {
    return Error{"is of kind " + std::string{to_string(shape.kind)} + ", and cannot be resized"};
  }
  // A slip in a console should not exhaust memory, nor make what could not be saved and loaded.
  const std::uint64_t most = shape.kind == TypeKind::optional
                                 ? 1
                                 : std::min<std::uint64_t>(std::numeric_limits<std::uint32_t>::max(),
                                                           LoadOptions{}.memory_limit / shape.element().size);
  if (size > most) {
    return Error{"cannot have " + std::to_string(size) + " elements: the limit is " + std::to_string(most)};
  }
  shape.operations.resize(part, size);
  return {};
}

/// What `ask` says of the part.
template <class T, class Ask>
Result<T> ask_value(const ValueRoot& root, std::string_view path, Ask ask) {
  T answer{};
  const Result<void> found =
      visit_value(root, path, Intent::read, [&](const TypeShape& shape, std::byte* part) {
        answer = ask(shape, part);
        return Result<void>{};
      });
  return found ? Result<T>{std::move(answer)} : found.error();
}

}  // namespace
}  // namespace detail

ValueView ValueView::component(const World& world, Entity entity, std::string_view type) {
  return ValueView{{std::string{type}, &world, detail::Holder::component, entity}};
}

ValueView ValueView::resource(const World& world, std::string_view type) {
  return ValueView{{std::string{type}, &world, detail::Holder::resource, {}}};
}

ValueView ValueView::at(std::string_view path) const {
  ValueView part{root_};
  part.path_ = detail::joined_path(path_, path);
  return part;
}

std::string_view ValueView::name() const noexcept {
  const std::string_view path = path_;
  const std::size_t last = path.find_last_of(".[");
  if (last == std::string_view::npos) {
    return path.empty() ? root_.type : path;
  }
  return path.substr(path[last] == '.' ? last + 1 : last);
}

Result<TypeKind> ValueView::kind() const {
  return detail::ask_value<TypeKind>(root_, path_,
                                     [](const TypeShape& shape, std::byte* /*part*/) { return shape.kind; });
}

Result<std::size_t> ValueView::size() const {
  return detail::ask_value<std::size_t>(root_, path_, detail::count_parts);
}

Result<std::vector<ValueView>> ValueView::parts() const {
  return detail::ask_value<std::vector<ValueView>>(
      root_, path_, [this](const TypeShape& shape, std::byte* part) {
        const std::size_t count = detail::count_parts(shape, part);
        std::vector<ValueView> found;
        found.reserve(count);
        for (std::size_t index = 0; index < count; ++index) {
          found.push_back(shape.fields.empty() ? at('[' + std::to_string(index) + ']')
                                               : at(shape.fields[index].name));
        }
        return found;
      });
}

Result<void> ValueView::read_into(TypeKind kind, void* value) const {
  return detail::visit_value(
      root_, path_, detail::Intent::read,
      [&](const TypeShape& shape, std::byte* part) { return detail::read_plain(shape, part, kind, value); });
}

ValueEditor ValueEditor::component(World& world, Entity entity, std::string_view type) {
  return ValueEditor{ValueView::component(world, entity, type)};
}

ValueEditor ValueEditor::resource(World& world, std::string_view type) {
  return ValueEditor{ValueView::resource(world, type)};
}

Result<std::vector<ValueEditor>> ValueEditor::parts() const {
  Result<std::vector<ValueView>> views = ValueView::parts();
  if (!views) {
    return views.error();
  }
  std::vector<ValueEditor> editors;
  editors.reserve(views->size());
  for (ValueView& view : *views) {
    editors.push_back(ValueEditor{std::move(view)});
  }
  return editors;
}

Result<void> ValueEditor::write_from(TypeKind kind, const void* value) const {
  return detail::visit_value(
      root_, path_, detail::Intent::write,
      [&](const TypeShape& shape, std::byte* part) { return detail::write_plain(shape, part, kind, value); });
}

Result<void> ValueEditor::resize(std::size_t size) const {
  return detail::visit_value(
      root_, path_, detail::Intent::write,
      [&](const TypeShape& shape, std::byte* part) { return detail::resize_part(shape, part, size); });
}

}  // namespace weft
