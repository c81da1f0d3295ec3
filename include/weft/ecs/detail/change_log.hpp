#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/base/atomic.hpp>

namespace weft::detail {

/// A world's count of looks for changes. A write is stamped with it, and a look moves it on.
using Tick = std::uint64_t;

/// When each value of one column was last handed out for writing, by position in the archetype.
/// Stamps are atomic so that jobs may race to write them. Whatever orders a component's writers before its
/// readers orders the stamps too, so all accesses are relaxed.
class ChangeLog {
 public:
  explicit ChangeLog(std::uint32_t rows_per_chunk) noexcept : rows_per_chunk_{rows_per_chunk} {}

  void make_room(std::size_t chunks);

  /// Stamps the positions [begin, end), which lie in one chunk.
  void stamp(std::uint32_t begin, std::uint32_t end, Tick tick) noexcept;

  Tick at(std::uint32_t position) const noexcept { return rows_[position].tick.load(relaxed); }

  /// No stamp in the chunk is later than this.
  Tick latest_in(std::uint32_t chunk) const noexcept { return chunks_[chunk].tick.load(relaxed); }

 private:
  struct Stamp {
    Stamp() noexcept = default;
    Stamp(const Stamp& other) noexcept : tick{other.tick.load(relaxed)} {}

    Atomic<Tick> tick{0};
  };

  std::uint32_t rows_per_chunk_;
  std::vector<Stamp> rows_;
  std::vector<Stamp> chunks_;
};

}  // namespace weft::detail
