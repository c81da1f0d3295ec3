#include <weft/ecs/type_context.hpp>

#include <xxhash.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include <weft/containers/flat_map.hpp>

#include "base/polite_lock.hpp"
#include "base/process_singleton.hpp"

namespace weft {
namespace detail {

/// A type as one module knows it. The pointers are only compared, since the module may be gone.
struct Sighting {
  const TypeDescriptor* descriptor;
  const char* module;
};

struct KnownType {
  TypeInfo info;
  std::string unpinned_name;
  std::string description;
  std::vector<Sighting> sightings;
};

}  // namespace detail

namespace {

using detail::KnownType;
using detail::Sighting;
using detail::TypeDescriptor;

std::uint64_t hash_of(std::string_view name) noexcept {
  const char* const text = name.data();
  return text != nullptr ? XXH64(text, name.size(), 0) : XXH64("", 0, 0);
}

std::unique_ptr<KnownType> learn(const TypeDescriptor& type) {
  auto known = std::make_unique<KnownType>();
  known->info = {{}, type.name(), 0, type.size, type.alignment, type.operations};
  known->info.hash = hash_of(known->info.name);
  known->unpinned_name = type.unpinned_name();
  known->description =
      known->unpinned_name + " (" + std::to_string(type.size) + " bytes, used in " + type.used_in + ")";
  known->sightings.push_back({&type, type.module});
  return known;
}

/// Whether `met`, which has the name of `known`, is the same type.
bool is_same_type(const KnownType& known, const KnownType& met) {
  const Sighting sighting = met.sightings.front();
  if (const auto same_module = std::ranges::find(known.sightings, sighting.module, &Sighting::module);
      same_module != known.sightings.end()) {
    return same_module->descriptor == sighting.descriptor;
  }
  const bool is_private = met.info.name.find(detail::anonymous_namespace) != std::string::npos;
  return !is_private && known.unpinned_name == met.unpinned_name && known.info.size == met.info.size &&
         known.info.alignment == met.info.alignment;
}

Error clash(const std::string& shared, const KnownType& known, const KnownType& met) {
  return {"two types have " + shared + ": " + known.description + " and " + met.description +
          "; rename one, or give it another name with WEFT_PIN_NAME"};
}

}  // namespace

struct TypeContext::Registry {
  Result<TypeId> add(std::unique_ptr<KnownType> met) {
    if (const auto found = by_hash.find(met->info.hash); found != by_hash.end()) {
      KnownType& known = *found->second;
      if (known.info.name != met->info.name) {
        return clash("names with one hash, \"" + known.info.name + "\" and \"" + met->info.name + '"', known,
                     *met);
      }
      if (!is_same_type(known, *met)) {
        return clash("the name \"" + known.info.name + '"', known, *met);
      }
      known.sightings.push_back(met->sightings.front());
      return known.info.id;
    }
    const std::size_t count = by_hash.size();
    if (count == max_types) {
      return Error{"there is no room for " + met->info.name + ", since a TypeContext holds " +
                   std::to_string(max_types) + " types"};
    }
    met->info.id = static_cast<TypeId>(count);
    by_hash.try_emplace(met->info.hash, met.get());
    by_id[count] = std::move(met);
    return by_id[count]->info.id;
  }

  detail::PoliteLock lock;
  FlatMap<std::uint64_t, KnownType*> by_hash;
  std::size_t slots_used = 0;

  /// Read without the lock: an element is set before anyone has its id, and never changes.
  std::array<std::unique_ptr<KnownType>, max_types> by_id;
};

TypeContext::TypeContext() : registry_{std::make_unique<Registry>()} {}
TypeContext::~TypeContext() = default;

const TypeInfo& TypeContext::info(TypeId id) const noexcept {
  const auto index = static_cast<std::size_t>(id);
  detail::check(index < max_types && registry_->by_id[index],
                "a TypeId must come from the context that is asked");
  return registry_->by_id[index]->info;
}

const TypeInfo* TypeContext::find(std::string_view name) const noexcept {
  const TypeInfo* type = find(hash_of(name));
  return type != nullptr && type->name == name ? type : nullptr;
}

const TypeInfo* TypeContext::find(std::uint64_t hash) const noexcept {
  const std::scoped_lock lock{registry_->lock};
  const auto found = registry_->by_hash.find(hash);
  return found != registry_->by_hash.end() ? &found->second->info : nullptr;
}

std::size_t TypeContext::size() const noexcept {
  const std::scoped_lock lock{registry_->lock};
  return registry_->by_hash.size();
}

TypeContext::Probe TypeContext::probe(const TypeDescriptor& type) const noexcept {
  const auto address = reinterpret_cast<std::uintptr_t>(&type);
  for (std::size_t slot = home_of(address);; slot = (slot + 1) % known_.size()) {
    const std::uint64_t entry = known_[slot].load(detail::acquire);  // pairs with add()
    if (entry == 0 || entry >> id_bits == address) {
      return {slot, entry};
    }
  }
}

Result<TypeId> TypeContext::add(const TypeDescriptor& type) {
  std::unique_ptr<KnownType> met = learn(type);
  const std::scoped_lock lock{registry_->lock};
  const Probe found = probe(type);
  if (found.entry != 0) {
    return static_cast<TypeId>(found.entry & id_mask);
  }
  if (registry_->slots_used + 1 == known_.size()) {  // a probe needs an empty slot to end at
    return Error{"there is no room for " + met->info.name + ", since all modules together may use " +
                 std::to_string(known_.size() - 1) + " types"};
  }
  Result<TypeId> id = registry_->add(std::move(met));
  if (id) {
    ++registry_->slots_used;
    const std::uint64_t entry =
        reinterpret_cast<std::uintptr_t>(&type) << id_bits | static_cast<std::uint64_t>(*id);
    known_[found.slot].store(entry, detail::release);  // pairs with id() and probe()
  }
  return id;
}

TypeId TypeContext::add_or_abort(const TypeDescriptor& type) noexcept {
  if (const Probe found = probe(type); found.entry != 0) {
    return static_cast<TypeId>(found.entry & id_mask);
  }
  const Result<TypeId> id = add(type);
  if (!id) {
    detail::fail(id.error().message.c_str());
  }
  return *id;
}

TypeContext& type_context() noexcept { return detail::process_singleton(detail::process().types); }

}  // namespace weft
