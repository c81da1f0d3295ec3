#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace weft::detail {

/// Where a worker finds work, in the order that it looks.
enum class Source : std::uint8_t {
  high_resumed,
  high_fresh,
  pinned,
  resumed,
  own_deque,
  stolen,
  outside,  ///< Jobs from other threads, and fibers that have yielded.
  pinned_yielded,
  background,
  oldest,  ///< The far end of a deque that has not moved. It is looked at only when overdue.
};

inline constexpr std::size_t source_count = static_cast<std::size_t>(Source::oldest) + 1;

/// Keeps a busy worker's order of looking from starving anything. A source that had work at two reviews in a
/// row and got no turn between them is *overdue*: it goes first, for the jobs that it had or until the next
/// review.
class Fairness {
 public:
  struct Backlog {
    std::array<std::size_t, source_count> jobs{};
    std::size_t& operator[](Source source) noexcept { return jobs[static_cast<std::size_t>(source)]; }
  };

  void note_served(Source source) noexcept { served_ |= bit(source); }

  void review(const Backlog& backlog) noexcept {
    unsigned waiting = 0;
    for (std::size_t source = 0; source < source_count; ++source) {
      waiting |= backlog.jobs[source] != 0 ? 1U << source : 0U;
    }
    overdue_ = waiting & waiting_ & ~served_;
    waiting_ = waiting;
    served_ = 0;
    owed_ = backlog;
  }

  bool any_overdue() const noexcept { return overdue_ != 0; }
  Source first_overdue() const noexcept { return static_cast<Source>(std::countr_zero(overdue_)); }

  /// Counts one job against the turn of an overdue source.
  void repay(Source source) noexcept {
    if (--owed_[source] == 0) {
      end_turn(source);
    }
  }

  void end_turn(Source source) noexcept { overdue_ &= ~bit(source); }

 private:
  static constexpr unsigned bit(Source source) noexcept { return 1U << static_cast<unsigned>(source); }

  unsigned overdue_ = 0;
  unsigned served_ = 0;
  unsigned waiting_ = 0;
  Backlog owed_;
};

}  // namespace weft::detail
