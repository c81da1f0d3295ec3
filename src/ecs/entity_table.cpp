#include <weft/ecs/detail/entity_table.hpp>

#include <algorithm>
#include <bit>

#include <weft/base/check.hpp>

namespace weft::detail {

void EntityTable::add(Location first, std::span<Entity> made) noexcept {
  std::uint32_t location = first.bits_;
  for (; !made.empty() && first_free_ != none; made = made.subspan(1)) {
    made.front() = add(Location{location++});
  }
  Record* fresh = records() + used_;
  const auto first_index = static_cast<std::uint32_t>(used_);
  const auto count = static_cast<std::uint32_t>(made.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    fresh[i] = {1, location + i};
    made[i] = {first_index + i, 1};
  }
  used_ += count;
  alive_ += count;
}

void EntityTable::grow(std::size_t more) {
  const std::size_t needed = alive_ + retired_ + more;
  check(needed < none, "a world holds fewer than 2^32 - 1 entities");
  MemoryBlock larger = allocate_block(std::max(std::bit_ceil(needed * sizeof(Record)), block_alignment));
  std::copy_n(records(), used_, reinterpret_cast<Record*>(larger.get()));
  capacity_ = std::min<std::size_t>(larger.get_deleter().size / sizeof(Record), none - 1);
  memory_ = std::move(larger);
}

}  // namespace weft::detail
