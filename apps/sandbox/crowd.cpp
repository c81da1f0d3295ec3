#include "crowd.hpp"

#include <cmath>

#define XXH_INLINE_ALL  // NOLINT(readability-identifier-naming): xxHash's name
#include <xxhash.h>

namespace sandbox {
namespace {

template <class T>
std::uint64_t hash_of(const T& value) {
  return XXH64(&value, sizeof value, 0);
}

}  // namespace

void Crowd::populate(std::span<const Model> models, std::size_t copies, Tally& placed) {
  const std::size_t first = instances_.size();
  const std::size_t count = models.size() * copies;
  instances_.resize(first + count);
  const glm::vec2 corner{first == 0 ? 0 : extent_.x + spacing, 0};
  const auto side = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
  const auto at = [&](std::size_t column, std::size_t row) -> const Instance* {
    const bool inside = column < side && row < side && row * side + column < count;
    return inside ? &instances_[first + row * side + column] : nullptr;
  };

  // In order, and so in one job: the graph then keeps the nodes of instances that run together side by side.
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t column = index % side;
    const std::size_t row = index / side;
    Instance& instance = instances_[first + index];
    instance.model = &models[index % models.size()];
    instance.root = graph_.create();
    instance.nodes = instantiate(*instance.model, graph_, instance.root);
    instance.neighbours = {at(column - 1, row), at(column + 1, row), at(column, row - 1),
                           at(column, row + 1)};
    begin_wandering(instance, corner + glm::vec2{column, row} * spacing,
                    hash_of(std::uint64_t{first + index}));
    extent_ = glm::max(extent_, instance.home);
    drawables_.push_back({instance.model, instance.nodes, &instance.root});
    ++placed;
  }
  graph_.update();
}

void Crowd::run_frame() {
  weft::parallel_for(instances_.size(), [&](std::size_t begin, std::size_t end) {
    weft::Counter behaviours;
    for (std::size_t index = begin; index < end; ++index) {
      Instance& instance = instances_[index];
      weft::spawn(behaviours, {.name = "wander"}, [&instance] { wander(instance); });
    }
    behaviours.wait();
  });
  graph_.update();
}

std::uint64_t Crowd::state_hash() const {
  weft::detail::Atomic<std::uint64_t> total{0};
  weft::parallel_for(instances_.size(), [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;  // where an exclusive or would let equal matrices cancel
    for (std::size_t index = begin; index < end; ++index) {
      const Instance& instance = instances_[index];
      sum += hash_of(instance.root.world_matrix());
      for (const weft::Transform& node : instance.nodes) {
        sum += hash_of(node.world_matrix());
      }
    }
    total += sum;
  });
  return total;
}

}  // namespace sandbox
