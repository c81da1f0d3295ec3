#include "scene/packed_row.hpp"

#include <algorithm>
#include <memory>

#include <weft/base/platform.hpp>

namespace weft::detail {
namespace {

/// Moves the first `count` of `array` to `room`, and advances that by the room for `capacity`.
template <class T>
void move_array(T*& array, std::size_t count, std::byte*& room, std::size_t capacity) noexcept {
  T* const moved = reinterpret_cast<T*>(room);
  std::uninitialized_copy_n(array, count, moved);
  array = moved;
  room += capacity * sizeof(T);
}

}  // namespace

void PackedRow::resize(std::uint32_t new_size) {
  // Rows are most of a graph's memory, so they keep far less spare than a std::vector would.
  const std::uint32_t snug = new_size + new_size / 32;
  if (new_size > capacity) {
    reallocate(std::max(snug, capacity + (capacity < Block::size ? capacity : capacity / 12)));
  }
  // A block that is cut off must not come back as edited: mark_dirty() would take the row for edited too.
  const std::size_t old_blocks = block_count();
  size = new_size;
  for (std::size_t block = block_count(); block < old_blocks; ++block) {
    blocks[block].edited.store(false, relaxed);  // see NodeRow::mark_dirty()
  }
  if (size + Block::size < capacity / 4) {
    reallocate(2 * size);
  }
}

void PackedRow::move_slot(std::uint32_t from, std::uint32_t to) noexcept {
  poses[to] = poses[from];
  worlds[to] = worlds[from];
  parents[to] = parents[from];
  ids[to] = ids[from];
  stamps[to] = stamps[from];
  std::uint64_t& changed_at = blocks[to / Block::size].changed_at;
  changed_at = std::max(changed_at, blocks[from / Block::size].changed_at);
  if (std::exchange(dirty[from], 0) != 0) {
    mark_dirty(to);
  }
}

void PackedRow::reallocate(std::uint32_t new_capacity) {
  constexpr std::size_t slot_bytes =
      sizeof(glm::mat4) + sizeof(Pose) + sizeof(NodeId) + sizeof(std::uint32_t) + sizeof(Stamp);
  static_assert(sizeof(glm::mat4) == cache_line);
  const std::size_t flags = (new_capacity + flag_group - 1) / flag_group * flag_group;
  const std::size_t block_capacity = (new_capacity + Block::size - 1) / Block::size;
  OwnedBytes fresh = allocate_owned(new_capacity * slot_bytes + flags + block_capacity * sizeof(Block));

  // In an order that leaves each aligned.
  std::byte* room = fresh.get();
  move_array(worlds, size, room, new_capacity);
  const Block* old_blocks = std::exchange(blocks, reinterpret_cast<Block*>(room));
  std::uninitialized_default_construct_n(blocks, block_capacity);
  room += block_capacity * sizeof(Block);
  move_array(dirty, size, room, flags);
  move_array(poses, size, room, new_capacity);
  move_array(ids, size, room, new_capacity);
  move_array(parents, size, room, new_capacity);
  move_array(stamps, size, room, new_capacity);

  std::fill(dirty + size, dirty + flags, 0);
  for (std::size_t block = 0; block < block_count(); ++block) {
    blocks[block].edited.store(old_blocks[block].edited.load(relaxed), relaxed);  // see NodeRow::mark_dirty()
    blocks[block].changed_at = old_blocks[block].changed_at;
  }
  storage = std::move(fresh);
  capacity = new_capacity;
}

}  // namespace weft::detail
