// Rows are recomputed from the top, each in parallel. A change reaches the next row in the cheapest of three
// ways: a few changed nodes mark their children; where there are many, each child looks at its parent's
// flag; and when the whole row changed, so does the whole of the next.
#include "scene/propagate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>

namespace weft::detail {
namespace {

/// Which nodes of a row are out of date because of the row above, and not yet marked.
enum class Inherited : std::uint8_t { none, some, all };

// A job takes at least this many flag groups: a few microseconds' work when they are all dirty.
constexpr std::size_t groups_per_job = 16;
// Following a link to a child costs about as much as this many children looking at their parents.
constexpr std::size_t link_cost = 16;

/// A bit for each of the 64 flags that start at `flags`.
std::uint64_t pack_flags(const std::uint8_t* flags) noexcept {
  static_assert(flag_group == 64 && std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < flag_group; i += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, flags + i, sizeof bytes);
    bits |= (bytes * 0x0102'0408'1020'4080 >> 56) << i;  // the product's top byte gathers each byte's low bit
  }
  return bits;
}

/// Writes `first` plus the position of each set bit to `slots`, and returns how many that was.
std::size_t list_slots(std::uint64_t bits, std::uint32_t first, std::uint32_t* slots) noexcept {
  if (bits == ~std::uint64_t{0}) {  // the usual case in an animated scene, and one that vectorises
    std::iota(slots, slots + flag_group, first);
    return flag_group;
  }
  std::size_t count = 0;
  for (; bits != 0; bits &= bits - 1) {
    slots[count++] = first + static_cast<std::uint32_t>(std::countr_zero(bits));
  }
  return count;
}

/// Calls `visit` on batches of the dirty slots in groups [begin, end), and returns how many those were.
/// A batch is padded, by repeating its last slot, to a multiple of compose_width.
template <class Visit>
std::size_t for_each_dirty_batch(const Row& row, std::size_t begin, std::size_t end, Visit visit) {
  constexpr std::size_t batch_size = 256;
  std::array<std::uint32_t, batch_size + flag_group> slots;
  std::size_t total = 0;
  for (std::size_t group = begin; group < end;) {
    std::size_t count = 0;
    for (; group < end && count < batch_size; ++group) {
      const auto first = static_cast<std::uint32_t>(group * flag_group);
      count += list_slots(pack_flags(&row.dirty[first]), first, &slots[count]);
    }
    total += count;
    for (; count % compose_width != 0; ++count) {
      slots[count] = slots[count - 1];
    }
    visit(std::span<const std::uint32_t>{slots.data(), count});
  }
  return total;
}

std::size_t group_count(const Row& row) noexcept { return row.dirty.size() / flag_group; }

void inherit_flags(Row& row, const Row& above, Inherited inherited, std::size_t begin, std::size_t end) {
  const std::size_t first = begin * flag_group;
  const std::size_t last = std::min(end * flag_group, row.nodes.size());
  // Named here, because after each store of a byte the compiler would have to read the vectors again.
  std::uint8_t* dirty = row.dirty.data();
  const std::uint8_t* dirty_above = above.dirty.data();
  const std::uint32_t* parents = row.parents.data();
  if (inherited == Inherited::all) {
    std::fill(dirty + first, dirty + last, 1);
  } else {
    for (std::size_t slot = first; slot < last; ++slot) {
      dirty[slot] |= dirty_above[parents[slot]];
    }
  }
}

/// Returns how many nodes changed, and leaves their flags set for the next row to read.
std::size_t recompute(Row& row, const Row* above, Inherited inherited, WorkScheduler* scheduler,
                      Compose compose) {
  const WorldMatrix identity;  // the parent of every root
  const WorldMatrix* parent_worlds = above ? above->worlds.data() : &identity;
  Atomic<std::size_t> changed{0};
  parallel_for(scheduler, group_count(row), groups_per_job, [&](std::size_t begin, std::size_t end) {
    if (inherited != Inherited::none) {
      inherit_flags(row, *above, inherited, begin, end);
    }
    const std::size_t count =
        for_each_dirty_batch(row, begin, end, [&](std::span<const std::uint32_t> slots) {
          compose({slots.data(), slots.size(), row.poses.data(), row.parents.data(), parent_worlds,
                   row.worlds.data()});
        });
    changed.fetch_add(count, relaxed);  // the end of parallel_for orders this before the load below
  });
  return changed.load(relaxed);
}

/// Tells `below` of the `changed` nodes of `row`, and returns what is left for it to find out.
Inherited pass_down(const Row& row, std::size_t changed, Row& below, const Hierarchy& hierarchy) {
  if (changed == row.nodes.size()) {
    return Inherited::all;
  }
  const std::size_t budget = below.nodes.size() / link_cost;
  if (changed > budget) {
    return Inherited::some;
  }
  std::size_t links = changed;
  for_each_dirty_batch(row, 0, group_count(row), [&](std::span<const std::uint32_t> slots) {
    for (const std::uint32_t slot : slots) {
      NodeId id = hierarchy[row.nodes[slot]].first_child;
      for (; id != no_node && ++links <= budget; id = hierarchy[id].next_sibling) {
        below.mark_dirty(hierarchy[id].slot);
      }
    }
  });
  return links <= budget ? Inherited::none : Inherited::some;
}

void clear_flags(Row& row) noexcept {
  std::ranges::fill(row.dirty, 0);
  row.edited.store(false, relaxed);  // pairs with nothing: see Row::mark_dirty()
}

}  // namespace

void propagate(const Rows& rows, const Hierarchy& hierarchy, WorkScheduler* scheduler, Compose compose) {
  Inherited inherited = Inherited::none;
  for (std::size_t depth = 0; depth < rows.size(); ++depth) {
    Row& row = rows[depth];
    if (inherited == Inherited::none && !row.edited.load(relaxed)) {  // see Row::mark_dirty()
      continue;
    }
    Row* above = depth == 0 ? nullptr : &rows[depth - 1];
    const std::size_t changed = recompute(row, above, inherited, scheduler, compose);
    if (inherited == Inherited::some) {
      clear_flags(*above);
    }
    inherited =
        depth + 1 < rows.size() ? pass_down(row, changed, rows[depth + 1], hierarchy) : Inherited::none;
    if (inherited != Inherited::some) {
      clear_flags(row);
    }
  }
}

}  // namespace weft::detail
