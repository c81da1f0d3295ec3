// Vulkan's errors as exceptions, and its objects as move-only values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include <vulkan/vulkan_core.h>

#include <weft/vulkan/device.hpp>

#include "require.hpp"

namespace sandbox {

inline void require(VkResult code, const char* call) {
  if (code < VK_SUCCESS) [[unlikely]] {
    require(weft::vulkan::to_result(code, call));
  }
}

/// Owns an object that `destroy(parent, object, nullptr)` destroys.
template <class Object, auto destroy, class Parent = VkDevice>
class Handle {
 public:
  Handle() = default;
  Handle(Parent parent, Object object) noexcept : parent_{parent}, object_{object} {}

  /// Calls `create`, which is one of the many functions shaped like vkCreateImage.
  template <class Info>
  Handle(Parent parent, VkResult (*create)(Parent, const Info*, const VkAllocationCallbacks*, Object*),
         const std::type_identity_t<Info>& info, const char* call)
      : parent_{parent} {
    Object made = VK_NULL_HANDLE;  // a failure leaves it undefined
    require(create(parent, &info, nullptr, &made), call);
    object_ = made;
  }

  Handle(Handle&& other) noexcept : parent_{other.parent_}, object_{std::exchange(other.object_, {})} {}
  Handle& operator=(Handle&& other) noexcept {
    Handle replaced{std::move(other)};
    std::swap(parent_, replaced.parent_);
    std::swap(object_, replaced.object_);
    return *this;
  }
  ~Handle() {
    if (object_ != VK_NULL_HANDLE) {
      destroy(parent_, object_, nullptr);
    }
  }

  const Object& operator*() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != VK_NULL_HANDLE; }

 private:
  Parent parent_ = VK_NULL_HANDLE;
  Object object_ = VK_NULL_HANDLE;
};

/// The list that `enumerate(arguments..., &count, items)` gives.
template <class Item, class Enumerate, class... Arguments>
std::vector<Item> list_of(Enumerate enumerate, Arguments... arguments) {
  std::uint32_t count = 0;
  enumerate(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  enumerate(arguments..., &count, items.data());
  items.resize(std::min<std::size_t>(count, items.size()));
  return items;
}

/// How many there are, as Vulkan counts.
std::uint32_t count32(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

}  // namespace sandbox
