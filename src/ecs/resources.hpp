#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <weft/containers/flat_map.hpp>
#include <weft/ecs/type_context.hpp>

namespace weft::detail {

/// One value of a type, untyped. They are destroyed newest first.
class Resources {
 public:
  using Value = std::unique_ptr<void, void (*)(void*)>;

  Resources() = default;
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;

  ~Resources() {
    while (!by_age_.empty()) {
      by_type_.erase(by_age_.back().type);
      const Value newest = std::move(by_age_.back().value);
      by_age_.pop_back();
    }
  }

  void* find(TypeId type) const noexcept {
    const auto found = by_type_.find(type);
    return found != by_type_.end() ? found->second : nullptr;
  }

  /// A null `value` only removes. The old value dies last, so its destructor may use the others.
  void replace(TypeId type, Value value) {
    Value old{nullptr, nullptr};
    if (by_type_.erase(type) != 0) {
      const auto entry = std::ranges::find(by_age_, type, &Entry::type);
      old = std::move(entry->value);
      by_age_.erase(entry);
    }
    if (value) {
      by_age_.push_back({type, std::move(value)});
      by_type_.try_emplace(type, by_age_.back().value.get());
    }
  }

 private:
  struct Entry {
    TypeId type;
    Value value;
  };

  std::vector<Entry> by_age_;
  FlatMap<TypeId, void*> by_type_;
};

}  // namespace weft::detail
