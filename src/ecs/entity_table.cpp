#include <weft/ecs/detail/entity_table.hpp>

#include <algorithm>
#include <bit>
#include <utility>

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

std::vector<EntityTable::Vacancy> EntityTable::free_indices() const {
  std::vector<Vacancy> found;
  found.reserve(used_ - alive_ - retired_);
  for (std::uint32_t index = first_free_; index != none; index = records()[index].link) {
    found.push_back({index, records()[index].generation});
  }
  return found;
}

std::vector<std::uint32_t> EntityTable::retired_indices() const {
  std::vector<std::uint32_t> found;
  if (retired_ != 0) {
    std::vector<bool> is_free(used_);
    for (const Vacancy vacancy : free_indices()) {
      is_free[vacancy.index] = true;
    }
    for (std::uint32_t index = 0; index < used_; ++index) {
      if (!is_living(index) && !is_free[index]) {
        found.push_back(index);
      }
    }
  }
  return found;
}

void EntityTable::copy_from(const EntityTable& other) {
  if (other.used_ > capacity_) {
    grow(other.used_ - alive_ - retired_);
  }
  std::copy_n(other.records(), other.used_, records());
  used_ = other.used_;
  alive_ = other.alive_;
  retired_ = other.retired_;
  first_free_ = other.first_free_;
}

void EntityTable::begin_claims(std::uint32_t extent) {
  reserve(extent);
  std::fill_n(records(), extent, Record{0, 0});
  used_ = extent;
}

bool EntityTable::claim_retired(std::uint32_t index) noexcept {
  if (!is_unclaimed(index)) {
    return false;
  }
  records()[index].generation = last_generation - 1;
  ++retired_;
  return true;
}

bool EntityTable::claim_free(Vacancy vacancy) noexcept {
  if (vacancy.generation % 2 == 1 || vacancy.generation == 0 || !is_unclaimed(vacancy.index)) {
    return false;
  }
  records()[vacancy.index] = {vacancy.generation, std::exchange(first_free_, vacancy.index)};
  return true;
}

std::size_t EntityTable::claim(std::span<const Entity> entities, Location first) noexcept {
  std::uint32_t claimed = 0;
  for (const Entity entity : entities) {
    if (entity.generation_ % 2 == 0 || !is_unclaimed(entity.index_)) [[unlikely]] {
      break;
    }
    records()[entity.index_] = {entity.generation_, first.bits_ + claimed++};
  }
  alive_ += claimed;
  return claimed;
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
