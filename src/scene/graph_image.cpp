#include "scene/graph_image.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace weft::detail {
namespace {

constexpr std::size_t bytes_of_node = sizeof(Node) + sizeof(std::uint32_t);
constexpr std::size_t bytes_of_slot =
    sizeof(glm::mat4) + sizeof(Pose) + sizeof(NodeId) + sizeof(std::uint32_t) + sizeof(std::uint8_t);

template <class T>
void copy_out(std::byte*& image, const T* array, std::size_t count) noexcept {
  std::memcpy(std::exchange(image, image + count * sizeof(T)), array, count * sizeof(T));
}

template <class T>
void copy_in(const std::byte*& image, T* array, std::size_t count) noexcept {
  std::memcpy(static_cast<void*>(array), std::exchange(image, image + count * sizeof(T)), count * sizeof(T));
}

/// Leaves no slot dirty, since the flags past the end of a row must be zero.
void resize_clean(PackedRow& row, std::uint32_t size) {
  std::fill_n(row.dirty, row.size, 0);
  row.edited.store(false, relaxed);  // see NodeRow::mark_dirty()
  row.resize(size);
}

/// Works out the blocks of a row from its flags, and has every matrix change in `update`.
void summarise(PackedRow& row, std::uint64_t update) noexcept {
  std::fill_n(row.stamps, row.size, static_cast<Stamp>(update));
  for (std::size_t block = 0; block < row.block_count(); ++block) {
    const std::size_t first = block * Block::size;
    row.blocks[block].changed_at = update;
    const bool edited = std::memchr(row.dirty + first, 1, std::min(Block::size, row.size - first)) != nullptr;
    row.blocks[block].edited.store(edited, relaxed);  // see NodeRow::mark_dirty()
    if (edited) {
      row.edited.store(true, relaxed);  // see NodeRow::mark_dirty()
    }
  }
}

/// The ids of all the handles that exist, in order.
std::vector<NodeId> ids_of_handles(GraphCore& core) {
  const NodeTable& nodes = core.hierarchy.nodes();
  std::vector<NodeId> ids;
  for (NodeIndex index = 0; ids.size() < core.hierarchy.size(); ++index) {
    if (!Hierarchy::is_dropped(nodes[index])) {
      ids.push_back(nodes.id_of(nodes[index]));
    }
  }
  if (!core.strays.empty()) {
    ids.insert(ids.end(), core.strays.ids().begin(), core.strays.ids().end());
    std::ranges::sort(ids);
  }
  return ids;
}

}  // namespace

std::byte* GraphImage::Bytes::make_room(std::size_t size) {
  if (size > bytes_.get_deleter().size) {
    bytes_ = allocate_owned(size + size / 8);
  }
  return bytes_.get();
}

void GraphImage::take(const GraphCore& core, std::span<const NodeIndex> claimed) {
  take_nodes(core.hierarchy.nodes());
  take_rows(core.rows);
  take_edits(core.hierarchy);
  find_loose(core.hierarchy, claimed);
}

void GraphImage::take_nodes(const NodeTable& nodes) {
  first_free_ = nodes.first_free_;
  first_unused_ = nodes.first_unused_;
  std::byte* image = nodes_.make_room(first_unused_ * bytes_of_node);
  for (std::size_t first = 0; first < first_unused_; first += NodeTable::page_size) {
    const NodeTable::Page& page = *nodes.pages_[first / NodeTable::page_size];
    const std::size_t count = std::min(NodeTable::page_size, first_unused_ - first);
    copy_out(image, page.nodes.data(), count);
    copy_out(image, page.generations.data(), count);
  }
}

void GraphImage::take_rows(const Rows& rows) {
  rows_.clear();
  std::size_t slots = 0;
  for (std::size_t depth = 0; depth < rows.size(); ++depth) {
    rows_.push_back({reinterpret_cast<std::uintptr_t>(&rows[depth]), rows[depth].size});
    slots += rows[depth].size;
  }
  std::byte* image = values_.make_room(slots * bytes_of_slot);
  for (std::size_t depth = 0; depth < rows.size(); ++depth) {
    const PackedRow& row = rows[depth];
    copy_out(image, row.worlds, row.size);
    copy_out(image, row.poses, row.size);
    copy_out(image, row.ids, row.size);
    copy_out(image, row.parents, row.size);
    copy_out(image, row.dirty, row.size);
  }
}

void GraphImage::take_edits(const Hierarchy& hierarchy) {
  size_ = hierarchy.size_;
  edits_.assign(hierarchy.edits_.begin(), hierarchy.edits_.end());
  newborns_.clear();
  for (const Hierarchy::Edit& edit : edits_) {
    if (const Node& node = hierarchy.nodes()[edit.node]; Nursery::holds(node)) {
      newborns_.push_back({edit.node, node.row->poses[node.slot]});
    }
  }
}

void GraphImage::find_loose(const Hierarchy& hierarchy, std::span<const NodeIndex> claimed) {
  loose_.clear();
  if (claimed.size() == size_) {
    return;
  }
  is_claimed_.assign(first_unused_, false);
  for (const NodeIndex index : claimed) {
    is_claimed_[index] = true;
  }
  const NodeTable& nodes = hierarchy.nodes();
  for (NodeIndex index = 0; index < first_unused_; ++index) {
    if (!is_claimed_[index] && !Hierarchy::is_dropped(nodes[index])) {
      loose_.push_back(nodes.id_of(nodes[index]));
    }
  }
}

std::vector<NodeId> GraphImage::restore(GraphCore& core) const {
  const std::vector<NodeId> held = ids_of_handles(core);
  std::multiset<NodeId>& strays = core.strays.ids();
  strays.clear();
  std::ranges::set_difference(held, loose_, std::inserter(strays, strays.end()));
  std::vector<NodeId> unheld;
  std::ranges::set_difference(loose_, held, std::back_inserter(unheld));

  ++core.updates;
  restore_nodes(core.hierarchy.nodes());
  restore_rows(core);
  restore_edits(core);
  core.strays.shelter(core.hierarchy.nodes());
  return unheld;
}

void GraphImage::restore_nodes(NodeTable& nodes) const {
  while (nodes.pages_.size() * NodeTable::page_size < first_unused_) {
    nodes.add_page();
  }
  for (NodeIndex index = first_unused_; index < nodes.first_unused_; ++index) {
    nodes.generation(index) = 0;
  }
  nodes.first_free_ = first_free_;
  nodes.first_unused_ = first_unused_;
  const std::byte* image = nodes_.data();
  for (std::size_t first = 0; first < first_unused_; first += NodeTable::page_size) {
    NodeTable::Page& page = *nodes.pages_[first / NodeTable::page_size];
    const std::size_t count = std::min(NodeTable::page_size, first_unused_ - first);
    copy_in(image, page.nodes.data(), count);
    copy_in(image, page.generations.data(), count);
  }
}

void GraphImage::restore_rows(GraphCore& core) const {
  Rows& rows = core.rows;
  while (rows.levels_.size() < rows_.size()) {
    rows.add_level();
  }
  for (std::size_t depth = rows_.size(); depth < rows.size_; ++depth) {
    resize_clean(rows[depth], 0);
  }
  rows.size_ = rows_.size();
  const std::byte* image = values_.data();
  for (std::size_t depth = 0; depth < rows_.size(); ++depth) {
    PackedRow& row = rows[depth];
    resize_clean(row, rows_[depth].size);
    copy_in(image, row.worlds, row.size);
    copy_in(image, row.poses, row.size);
    copy_in(image, row.ids, row.size);
    copy_in(image, row.parents, row.size);
    copy_in(image, row.dirty, row.size);
    summarise(row, core.updates);
    if (reinterpret_cast<std::uintptr_t>(&row) != rows_[depth].address) {
      for (const NodeId id : std::span{row.ids, row.size}) {
        core.hierarchy.nodes()[id.index].row = &row;
      }
    }
  }
}

void GraphImage::restore_edits(GraphCore& core) const {
  core.hierarchy.size_ = size_;
  core.hierarchy.edits_.assign(edits_.begin(), edits_.end());
  core.nursery.clear();
  for (const auto& [index, pose] : newborns_) {
    Node& node = core.hierarchy.nodes()[index];
    core.nursery.make_room();
    core.nursery.admit(node);
    node.row->poses[node.slot] = pose;
  }
}

}  // namespace weft::detail
