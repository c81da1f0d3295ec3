#pragma once

#include <span>
#include <vector>

#include <weft/containers/flat_map.hpp>
#include <weft/ecs/detail/aligned_memory.hpp>
#include <weft/ecs/type_context.hpp>

namespace weft::detail {

/// Owns a living value of a registered type, or nothing.
class ResourceValue {
 public:
  ResourceValue() noexcept = default;
  ResourceValue(const TypeInfo& type, AlignedMemory value) noexcept;
  ResourceValue(ResourceValue&&) noexcept = default;
  ResourceValue& operator=(ResourceValue&& other) noexcept;
  ~ResourceValue();

  const TypeInfo& type() const noexcept { return *type_; }
  std::byte* get() const noexcept { return value_.get(); }

  /// Gives up the value, which is not destroyed.
  AlignedMemory release() noexcept;

 private:
  const TypeInfo* type_ = nullptr;
  AlignedMemory value_;
};

/// One value of a type, untyped. They are destroyed newest first.
class Resources {
 public:
  Resources() = default;
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  ~Resources();

  std::byte* find(TypeId type) const noexcept {
    const auto found = by_type_.find(type);
    return found != by_type_.end() ? found->second : nullptr;
  }

  /// Oldest first.
  std::span<const ResourceValue> all() const noexcept { return by_age_; }

  /// The old value of that type dies last, so its destructor may use the others.
  void set(ResourceValue value);

  /// Empty if there is none.
  ResourceValue take(TypeId type) noexcept;

  /// Makes those that are listed as old as their place in the list, and all others newer.
  void put_in_order(std::span<const TypeId> oldest_first) noexcept;

  /// Destroys those that pass the test, newest first.
  template <class Test>
  void remove_if(Test test) {
    for (std::size_t end = by_age_.size(); end != 0; end = std::min(end - 1, by_age_.size())) {
      if (const TypeInfo& type = by_age_[end - 1].type(); test(type)) {
        take(type.id);
      }
    }
  }

 private:
  std::vector<ResourceValue> by_age_;
  FlatMap<TypeId, std::byte*> by_type_;
};

}  // namespace weft::detail
