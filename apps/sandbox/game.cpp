#include "game.hpp"

#include <fmt/format.h>

namespace sandbox {
namespace {

/// About 2 GiB at the peak.
constexpr std::size_t max_nodes = 10'000'000;

}  // namespace

weft::Result<void> Game::check_room(std::span<const Model> models, std::size_t copies) const {
  std::size_t nodes_per_copy = 0;
  for (const Model& model : models) {
    nodes_per_copy += model.nodes.size() + 1;  // with the instance's root
    nodes_per_copy += model.prop ? model.prop->nodes.size() : 0;
  }
  const std::size_t nodes = report_.nodes + nodes_per_copy * copies;
  if (nodes <= max_nodes) {
    return {};
  }
  weft::Error error{fmt::format("that makes {} nodes, and the limit is {}", fmt::group_digits(nodes),
                                fmt::group_digits(max_nodes))};
  if (copies > 1) {
    error.message += fmt::format(": --instances can be {} at most", max_nodes / nodes_per_copy);
  }
  return error;
}

void Game::place(std::span<const Model> models, std::size_t copies, Tally& placed) {
  crowd_.populate(models, copies, placed);
  for (const Model& model : models) {
    report_.scenes.push_back(model.name);
    report_.instances += copies;
    report_.triangles += (model.triangles + (model.prop ? model.prop->triangles : 0)) * copies;
  }
  report_.nodes = crowd_.node_count();
}

}  // namespace sandbox
