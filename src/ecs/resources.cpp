#include "ecs/resources.hpp"

#include <algorithm>

#include "ecs/type_registry.hpp"

namespace weft::detail {
namespace {

TypeId type_of(const ResourceValue& resource) noexcept { return resource.type().id; }

}  // namespace

ResourceValue::ResourceValue(const TypeInfo& type, AlignedMemory value) noexcept
    : type_{&type}, value_{std::move(value)} {
  TypeRegistry::of(type_context())[type.id].holders.fetch_add(1);
}

ResourceValue& ResourceValue::operator=(ResourceValue&& other) noexcept {
  ResourceValue replaced{std::move(other)};
  std::swap(type_, replaced.type_);
  value_.swap(replaced.value_);
  return *this;
}

ResourceValue::~ResourceValue() {
  if (value_ && type_->operations.destroy != nullptr) {
    type_->operations.destroy(value_.get());
  }
  release();
}

AlignedMemory ResourceValue::release() noexcept {
  if (value_) {
    TypeRegistry::of(type_context())[type_->id].holders.fetch_sub(1);
  }
  return std::move(value_);
}

Resources::~Resources() {
  while (!by_age_.empty()) {
    by_type_.erase(by_age_.back().type().id);
    const ResourceValue newest = std::move(by_age_.back());
    by_age_.pop_back();
  }
}

void Resources::set(ResourceValue value) {
  const TypeId type = value.type().id;
  const ResourceValue old = take(type);
  by_age_.push_back(std::move(value));
  by_type_.try_emplace(type, by_age_.back().get());
}

void Resources::put_in_order(std::span<const TypeId> oldest_first) noexcept {
  auto next = by_age_.begin();
  for (const TypeId type : oldest_first) {
    if (const auto found = std::ranges::find(next, by_age_.end(), type, type_of); found != by_age_.end()) {
      std::rotate(next++, found, found + 1);
    }
  }
}

ResourceValue Resources::take(TypeId type) noexcept {
  if (by_type_.erase(type) == 0) {
    return {};
  }
  const auto entry = std::ranges::find(by_age_, type, type_of);
  ResourceValue value = std::move(*entry);
  by_age_.erase(entry);
  return value;
}

}  // namespace weft::detail
