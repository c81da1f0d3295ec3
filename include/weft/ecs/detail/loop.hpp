// What holds a world still while something iterates over it, and puts the commands issued meanwhile in order.
//
// A loop inside another records into the Commands of the body that it runs in, so nesting needs no sorting.
// Each range of a parallel loop records into a list of its own, and the lists are joined by where their
// ranges begin. Either way the result is the list that one thread would have made.
#pragma once

#include <cstddef>

#include <weft/base/atomic.hpp>
#include <weft/ecs/commands.hpp>

namespace weft::detail {

/// Marks the calling job, or thread, as inside a loop or system of one world.
class LoopScope {
 public:
  LoopScope(const World& world, Commands& recording, const Access* declared) noexcept;
  LoopScope(const LoopScope&) = delete;
  LoopScope& operator=(const LoopScope&) = delete;
  ~LoopScope() { leave(); }

  /// Null if the caller is in none.
  static const LoopScope* innermost(const World& world) noexcept;

  void leave() noexcept;

  Commands& commands;
  const Access* access;  ///< Null outside a system.

 private:
  const World& world_;
  LoopScope** chain_;  ///< Null once it has left.
  LoopScope* outer_;
};

/// While it lasts, a structural change is a broken contract.
class Loop {
 public:
  /// Its commands go to `into`, or else to the enclosing loop, or else finish() applies them.
  explicit Loop(World& world, Commands* into = nullptr) noexcept
      : Loop{world, into, LoopScope::innermost(world)} {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  /// Without finish(), as after an exception, it drops the commands that are its own.
  ~Loop();

  Commands& commands() const noexcept { return scope_.commands; }
  void finish();

  /// A range of a parallel loop, on whichever thread runs it.
  class Range {
   public:
    Range(Loop& loop, std::size_t begin) noexcept;
    Range(const Range&) = delete;
    Range& operator=(const Range&) = delete;
    ~Range() = default;

    Commands& commands() noexcept { return commands_; }

    void finish() {
      if (!commands_.empty()) {
        loop_.hand_in(begin_, commands_.list_);
      }
    }

   private:
    Loop& loop_;
    std::size_t begin_;
    Commands commands_;
    LoopScope scope_;
  };

  /// Adds the commands of the ranges that have finished to commands().
  void join_ranges() noexcept {
    if (handed_in_.load(relaxed) != nullptr) {  // the end of the parallel_for orders it
      join_into(commands().list_);
    }
  }

 private:
  struct Part;

  Loop(World& world, Commands* into, const LoopScope* outer) noexcept;

  void leave() noexcept;
  void hand_in(std::size_t begin, CommandList& list);
  void join_into(CommandList& list) noexcept;
  static Part* sorted(Part* parts) noexcept;

  Commands own_;
  bool outermost_;  ///< In its job. Only those are counted.
  LoopScope scope_;
  Atomic<Part*> handed_in_{nullptr};
};

}  // namespace weft::detail
