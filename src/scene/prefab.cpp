#include <weft/scene/prefab.hpp>

#include <algorithm>

#include "scene/graph_core.hpp"
#include "scene/prefab_data.hpp"

namespace weft {
namespace {

using detail::PrefabData;

Error node_error(std::size_t index, const std::string& fault) {
  return {"node " + std::to_string(index) + " of the prefab " + fault};
}

Result<void> check_trees(std::span<const PrefabNode> nodes) {
  // Each node is marked with the first climb that reached it. A climb that meets its own mark has gone round.
  std::vector<std::size_t> marks(nodes.size(), nodes.size());
  for (std::uint32_t start = 0; start < nodes.size(); ++start) {
    std::optional<std::uint32_t> at = start;
    while (at && marks[*at] == nodes.size()) {
      marks[*at] = start;
      const std::optional<std::uint32_t> parent = nodes[*at].parent;
      if (parent && *parent >= nodes.size()) {
        return node_error(*at, "has parent " + std::to_string(*parent) + ", which is out of range");
      }
      at = parent;
    }
    if (at && marks[*at] == start) {
      return node_error(*at, "is its own ancestor: that is a cycle");
    }
  }
  return {};
}

/// Lists the trees under `roots` in `data`, and returns which nodes those are.
Result<std::vector<bool>> take_trees(std::span<const PrefabNode> nodes, std::span<const std::uint32_t> roots,
                                     PrefabData& data) {
  std::vector<bool> taken(nodes.size());
  for (const std::uint32_t root : roots) {
    if (root >= nodes.size() || nodes[root].parent || taken[root]) {
      return node_error(root, "cannot be a root: it is out of range, has a parent or is named twice");
    }
    taken[root] = true;
    data.parents_first.push_back({root, std::nullopt});
  }
  std::vector<std::vector<std::uint32_t>> children(nodes.size());
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    if (const std::optional<std::uint32_t> parent = nodes[index].parent) {
      children[*parent].push_back(index);
    }
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read
  for (std::size_t i = 0; i < data.parents_first.size(); ++i) {
    const std::uint32_t parent = data.parents_first[i].node;
    for (const std::uint32_t child : children[parent]) {
      taken[child] = true;
      data.parents_first.push_back({child, parent});
    }
  }
  return taken;
}

Result<CompiledClip> compile_for(const AnimationClip& clip, const std::vector<bool>& taken) {
  for (std::size_t index = 0; index < clip.channels.size(); ++index) {
    if (const std::uint32_t node = clip.channels[index].node; node >= taken.size()) {
      return Error{"channel " + std::to_string(index) + " of animation '" + clip.name + "' drives node " +
                   std::to_string(node) + ", which is out of range"};
    }
  }
  const auto left_out = [&](const AnimationChannel& channel) { return !taken[channel.node]; };
  Result<CompiledClip> whole = CompiledClip::compile(clip);  // so that an error has the caller's numbering
  if (!whole || std::ranges::none_of(clip.channels, left_out)) {
    return whole;
  }
  AnimationClip part = clip;
  std::erase_if(part.channels, left_out);
  return CompiledClip::compile(part);
}

std::optional<std::uint32_t> find_name(const PrefabData::Names& names, std::string_view name) noexcept {
  const auto found = names.find(name);
  return found != names.end() && !name.empty() ? std::optional{found->second} : std::nullopt;
}

}  // namespace

Result<Prefab> Prefab::compile(std::span<const PrefabNode> nodes, std::span<const AnimationClip> clips) {
  std::vector<std::uint32_t> roots;
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    if (!nodes[index].parent) {
      roots.push_back(index);
    }
  }
  return compile(nodes, clips, roots);
}

Result<Prefab> Prefab::compile(std::span<const PrefabNode> nodes, std::span<const AnimationClip> clips,
                               std::span<const std::uint32_t> roots) {
  if (const Result<void> trees = check_trees(nodes); !trees) {
    return trees.error();
  }
  auto data = std::make_unique<PrefabData>();
  const Result<std::vector<bool>> taken = take_trees(nodes, roots, *data);
  if (!taken) {
    return taken.error();
  }
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    data->rest_poses.push_back(nodes[index].pose);
    if ((*taken)[index]) {
      data->node_names.try_emplace(nodes[index].name, index);
    }
  }
  for (std::uint32_t index = 0; index < clips.size(); ++index) {
    Result<CompiledClip> compiled = compile_for(clips[index], *taken);
    if (!compiled) {
      return compiled.error();
    }
    data->clips.push_back(*std::move(compiled));
    data->clip_names.try_emplace(clips[index].name, index);
  }
  return Prefab{std::move(data)};
}

Prefab::Prefab(std::unique_ptr<const PrefabData> data) noexcept : data_{data.release()} {}

// Only the prefab of a SceneAccess::hollow_instance() has no data.
Prefab::Prefab(const Prefab& other) noexcept : data_{other.data_} {
  if (data_) {
    data_->owners.fetch_add(1, detail::relaxed);  // `other` keeps it alive meanwhile
  }
}

Prefab& Prefab::operator=(const Prefab& other) noexcept {
  if (this != &other) {
    Prefab copy{other};
    std::swap(data_, copy.data_);
  }
  return *this;
}

Prefab::~Prefab() {
  // The count orders every owner's reads before the deletion.
  if (data_ != nullptr && data_->owners.fetch_sub(1, detail::acq_rel) == 1) {
    delete data_;
  }
}

std::span<const Pose> Prefab::rest_poses() const noexcept { return data_->rest_poses; }
std::span<const CompiledClip> Prefab::clips() const noexcept { return data_->clips; }

std::optional<std::uint32_t> Prefab::find_node(std::string_view name) const noexcept {
  return find_name(data_->node_names, name);
}

std::optional<std::uint32_t> Prefab::find_clip(std::string_view name) const noexcept {
  return find_name(data_->clip_names, name);
}

std::vector<PrefabInstance> PrefabInstance::make_empty(const Prefab& prefab, std::size_t count) {
  std::vector<PrefabInstance> instances;
  instances.reserve(count);
  while (instances.size() < count) {
    instances.push_back(PrefabInstance{prefab});
  }
  return instances;
}

PrefabInstance& PrefabInstance::operator=(PrefabInstance&& other) noexcept {
  PrefabInstance replaced{std::move(other)};
  prefab_ = replaced.prefab_;
  nodes_.swap(replaced.nodes_);
  return *this;
}

PrefabInstance::~PrefabInstance() {
  // The caller may have put in a handle of another graph, whose lock cannot be taken inside this one's.
  for (auto next = nodes_.begin(); next != nodes_.end();) {
    if (!*next) {
      ++next;
      continue;
    }
    detail::GraphCore& core = detail::GraphCore::of(next->node());
    const detail::GraphCore::Guard guard{core};
    for (; next != nodes_.end() && (!*next || next->node_->row->graph == &core); ++next) {
      if (detail::Node* node = std::exchange(next->node_, nullptr)) {
        core.release(*node);
      }
    }
  }
}

Transform* PrefabInstance::find(std::string_view name) noexcept {
  return const_cast<Transform*>(std::as_const(*this).find(name));
}

const Transform* PrefabInstance::find(std::string_view name) const noexcept {
  const std::optional<std::uint32_t> index = prefab_.find_node(name);
  return index && *index < nodes_.size() ? &nodes_[*index] : nullptr;
}

}  // namespace weft
