#include "snapshot/image_types.hpp"

#include <string>
#include <vector>

#include <weft/containers/flat_set.hpp>

#include "ecs/type_registry.hpp"
#include "snapshot/shapes.hpp"

namespace weft::detail {
namespace {

Result<void> add_types(const ImageTypes& image) {
  TypeContext& context = type_context();
  std::vector<const Enrolment*> reflected_in_private;
  for (const Enrolment* each = image.first; each != nullptr; each = each->next) {
    if (each->shape != nullptr && is_private(each->type->name())) {
      reflected_in_private.push_back(each);
      continue;
    }
    const Result<TypeId> id = TypeRegistry::of(context).add(*each->type, each->shape);
    if (!id) {
      return Error{id.error().message +
                   "; a type that a module shares can change only when both are rebuilt"};
    }
    if (each->shape != nullptr && !have_same_layout(*context.shape(*id), each->shape())) {
      return Error{
          context.info(*id).name +
          " has other fields in the host, or in another module; it can change only when both are rebuilt"};
    }
  }
  // Those that are used have their names by now. The rest are only fields, and may share a name.
  for (const Enrolment* each : reflected_in_private) {
    static_cast<void>(TypeRegistry::of(context).add(*each->type, each->shape));
  }
  return {};
}

}  // namespace

Result<void> register_shared_types(const ImageTypes& host, const ImageTypes& image) {
  FlatSet<std::string> names;
  for (const Enrolment* each = image.first; each != nullptr; each = each->next) {
    if (std::string name = each->type->name(); !is_private(name)) {
      names.insert(std::move(name));
    }
  }
  for (const Enrolment* each = host.first; each != nullptr; each = each->next) {
    if (names.contains(each->type->name())) {
      if (const Result<TypeId> id = TypeRegistry::of(type_context()).add(*each->type, each->shape); !id) {
        return id.error();
      }
    }
  }
  return {};
}

Result<void> replace_types(const ImageTypes* old, const ImageTypes* next) {
  TypeRegistry& registry = TypeRegistry::of(type_context());
  if (old != nullptr) {
    registry.remove_image(old->module);
  }
  Result<void> added = next != nullptr ? add_types(*next) : Result<void>{};
  if (!added) {
    registry.remove_image(next->module);
    check(old == nullptr || add_types(*old), "no other image may take a module's types during its reload");
  }
  return added;
}

}  // namespace weft::detail
