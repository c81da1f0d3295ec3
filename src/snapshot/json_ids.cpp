#include "snapshot/json_ids.hpp"

#include <algorithm>
#include <string>

#include "snapshot/json_scalars.hpp"

namespace weft::detail {
namespace {

/// Each index up to the highest takes memory, and one short id should not cost gigabytes.
constexpr std::uint64_t max_unlisted_indices = std::uint64_t{1} << 20U;

class IdClaims {
 public:
  IdClaims(const JsonDocument& document, std::uint64_t listed, MemoryBudget& budget) noexcept
      : document_{document}, bound_{listed + max_unlisted_indices}, budget_{budget} {}

  /// Reads a handle, and takes its index.
  Result<Entity> claim(const JsonNode& node) {
    const Result<Entity> handle = read_json_handle(node);
    if (!handle) {
      return document_.fault(node, handle.error().message);
    }
    const std::size_t index = handle->index();
    if (index >= bound_) {
      return document_.fault(node, "is " + shown(node) + ", which would leave more than " +
                                       std::to_string(max_unlisted_indices) + " lower ids unused");
    }
    if (index >= is_taken_.size()) {
      // For JsonIds::by_index and JsonIds::free.
      if (const Result<void> allowed = budget_.spend(index + 1 - is_taken_.size(), 2 * sizeof(Entity));
          !allowed) {
        return allowed.error();
      }
      is_taken_.resize(index + 1);
    }
    if (is_taken_[index]) {
      return document_.fault(node, "uses the index " + std::to_string(index) + " a second time");
    }
    is_taken_[index] = true;
    return *handle;
  }

  /// Takes the lowest index that is left. No claim() may follow.
  std::uint32_t claim_any() {
    while (next_ < is_taken_.size() && is_taken_[next_]) {
      ++next_;
    }
    return next_++;
  }

  std::size_t extent() const noexcept { return std::max<std::size_t>(is_taken_.size(), next_); }

 private:
  const JsonDocument& document_;
  std::uint64_t bound_;
  MemoryBudget& budget_;
  std::vector<bool> is_taken_;
  std::uint32_t next_ = 0;
};

void fill_in_ids(JsonIds& ids, IdClaims& claims) {
  for (Entity& entity : ids.in_order) {
    entity = entity ? entity : first_entity_at(claims.claim_any());
  }
  ids.by_index.resize(claims.extent());
  for (const Entity entity : ids.in_order) {
    ids.by_index[entity.index()] = entity;
  }
  for (std::uint32_t index = claims.claim_any(); index < ids.by_index.size(); index = claims.claim_any()) {
    ids.free.push_back({index, 2});
  }
}

}  // namespace

Result<JsonIds> JsonIds::read(const JsonDocument& document, const JsonNode& entities, const JsonNode& free,
                              const JsonNode& retired, MemoryBudget& budget) {
  JsonIds ids;
  IdClaims claims{document, entities.size + free.size + retired.size, budget};
  for (const JsonNode& entity : entities) {
    const JsonNode* id = entity.find("id");
    const Result<Entity> handle = id != nullptr ? claims.claim(*id) : Entity{};
    if (!handle) {
      return handle.error();
    }
    ids.in_order.push_back(*handle);
  }
  for (const JsonNode& node : free) {
    const Result<Entity> next = claims.claim(node);
    if (!next) {
      return next.error();
    }
    if (*next == first_entity_at(next->index())) {
      return document.fault(
          node, must_be("the next entity of an index that has had one, such as \"5v2\"", node).message);
    }
    ids.free.push_back({next->index(), static_cast<std::uint32_t>(next->bits() >> 32U) - 1});
  }
  for (const JsonNode& node : retired) {
    const Result<Entity> handle = claims.claim(node);
    if (!handle) {
      return handle.error();
    }
    ids.retired.push_back(handle->index());
  }
  fill_in_ids(ids, claims);
  return ids;
}

}  // namespace weft::detail
