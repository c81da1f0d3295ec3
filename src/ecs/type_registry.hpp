#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <weft/containers/flat_map.hpp>
#include <weft/ecs/type_context.hpp>

#include "base/polite_lock.hpp"
#include "ecs/type_gate.hpp"

namespace weft::detail {

/// A type as one image knows it.
struct Sighting {
  const TypeDescriptor* descriptor;
  const char* module;
  TypeOperations operations;
  const TypeShape* shape;
};

/// The code that serves a type is that of its oldest sighting. With none left it is *gone*: it keeps its name
/// and id for the next image that has a type of that name.
struct KnownType {
  bool is_gone() const noexcept { return sightings.empty(); }

  TypeInfo info;
  std::string unpinned_name;
  std::string description;
  std::vector<Sighting> sightings;
  Atomic<const TypeShape*> shape{nullptr};

  /// How many archetypes and resources of all worlds depend on its layout.
  Atomic<std::size_t> holders{0};
};

/// The inside of a TypeContext.
class TypeRegistry {
 public:
  explicit TypeRegistry(TypeContext& context) noexcept : context_{context} {}

  static TypeRegistry& of(const TypeContext& context) noexcept { return *context.registry_; }

  /// `shape` is null unless the type is reflected.
  Result<TypeId> add(const TypeDescriptor& type, ShapeGetter shape);

  /// As add(), but a type in an anonymous namespace waits until it is used: its name may stand for several,
  /// of which a program uses one. A clash is reported then too.
  void offer(const TypeDescriptor& type, ShapeGetter shape);

  /// Needs no lock: an element is set before anyone has its id.
  KnownType& operator[](TypeId id) const noexcept;

  /// Null if it is unknown or gone.
  const KnownType* find(std::uint64_t hash) const noexcept;
  std::size_t size() const noexcept;

  /// The types that only this image has.
  std::vector<TypeId> private_to(const char* module) const;

  /// Forgets all that `module` has registered. Nothing may be using the types that are private to it.
  void remove_image(const char* module) noexcept;

  /// Counts the changes of layout or code, so that what was worked out from the types can tell it is stale.
  Atomic<std::uint64_t> epoch{0};

  TypeGate gate;

 private:
  Result<KnownType*> match(std::unique_ptr<KnownType> met);
  void publish(const TypeDescriptor& type, TypeId id) noexcept;

  TypeContext& context_;
  mutable PoliteLock lock_;
  FlatMap<std::uint64_t, KnownType*> by_hash_;
  FlatMap<const TypeDescriptor*, ShapeGetter> offered_;
  std::size_t slots_used_ = 0;
  std::array<std::unique_ptr<KnownType>, TypeContext::max_types> by_id_;
};

/// Whether it is the name of a type that only one source file can have.
inline bool is_private(std::string_view name) noexcept {
  return name.find(anonymous_namespace) != std::string_view::npos;
}

std::uint64_t hash_of_name(std::string_view name) noexcept;

}  // namespace weft::detail
