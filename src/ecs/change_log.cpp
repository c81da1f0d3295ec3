#include <weft/ecs/detail/change_log.hpp>

namespace weft::detail {

void ChangeLog::make_room(std::size_t chunks) {
  if (chunks > chunks_.size()) {
    rows_.resize(chunks * rows_per_chunk_);
    chunks_.resize(chunks);
  }
}

void ChangeLog::stamp(std::uint32_t begin, std::uint32_t end, Tick tick) noexcept {
  for (Stamp *row = rows_.data() + begin, *last = rows_.data() + end; row != last; ++row) {
    row->tick.store(tick, relaxed);
  }
  Atomic<Tick>& latest = chunks_[begin / rows_per_chunk_].tick;
  Tick known = latest.load(relaxed);
  while (known < tick && !latest.compare_exchange_weak(known, tick, relaxed)) {
  }
}

}  // namespace weft::detail
