// What a system can ask for besides queries and commands.
#pragma once

#include <type_traits>

#include <weft/ecs/query.hpp>

namespace weft {

/// A pointer to the world's resource of that type, which may be const. It is false if the world has none, and
/// following it then is a broken contract.
template <class T>
class Resource {
 public:
  explicit operator bool() const noexcept { return value_ != nullptr; }

  T& operator*() const noexcept { return *operator->(); }

  T* operator->() const noexcept {
    if (value_ == nullptr) [[unlikely]] {
      detail::fail(("the world has no resource " + type_name<std::remove_const_t<T>>()).c_str());
    }
    return value_;
  }

 private:
  friend struct detail::Parameter<Resource>;

  explicit Resource(T* value) noexcept : value_{value} {}

  T* value_;
};

/// Reaches components of these types on any entity. Those that are const it can only read.
template <class... Ts>
class Lookup {
  template <class T>
  static constexpr bool lists = (std::is_same_v<T, Ts> || ...);

 public:
  /// As World::get(). What it returns is const if `T` is, here or in the Lookup.
  template <class T>
    requires(lists<std::remove_const_t<T>> || lists<const T>)
  auto* get(Entity entity) const noexcept {
    return world_->get<std::conditional_t<lists<T>, T, const T>>(entity);
  }

 private:
  friend struct detail::Parameter<Lookup>;

  explicit Lookup(World& world) noexcept : world_{&world} {}

  World* world_;
};

}  // namespace weft
