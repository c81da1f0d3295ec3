#include <weft/ecs/detail/loop.hpp>

#include <utility>

#include <weft/base/process.hpp>

#include "ecs/world_parts.hpp"

namespace weft::detail {
namespace {

LoopScope*& own_chain() noexcept {
  ThreadState& thread = this_thread();
  return thread.job != nullptr ? thread.job->loops : thread.loops;
}

Commands& destination(Commands* into, const LoopScope* outer, Commands& own) noexcept {
  if (into != nullptr) {
    return *into;
  }
  return outer != nullptr ? outer->commands : own;
}

}  // namespace

LoopScope::LoopScope(const World& world, Commands& recording, const Access* declared) noexcept
    : commands{recording},
      access{declared},
      world_{world},
      chain_{&own_chain()},
      outer_{std::exchange(*chain_, this)} {}

const LoopScope* LoopScope::innermost(const World& world) noexcept {
  const LoopScope* scope = own_chain();
  while (scope != nullptr && &scope->world_ != &world) {
    scope = scope->outer_;
  }
  return scope;
}

/// It is nearly always the innermost, but iterators over different worlds may end in any order.
void LoopScope::leave() noexcept {
  if (LoopScope** link = std::exchange(chain_, nullptr)) {
    while (*link != this) {
      check(&(*link)->world_ != &world_,
            "an iterator must outlive the loops over its world that began after it");
      link = &(*link)->outer_;
    }
    *link = outer_;
  }
}

/// The commands of one range. It lies in the memory of its own list.
struct Loop::Part {
  Part(std::size_t range_begin, CommandPool& pool) noexcept : begin{range_begin}, list{pool} {}

  std::size_t begin;
  CommandList list;
  Part* next = nullptr;
};

Loop::Loop(World& world, Commands* into, const LoopScope* outer) noexcept
    : own_{world},
      outermost_{outer == nullptr},
      scope_{world, destination(into, outer, own_), outer != nullptr ? outer->access : nullptr} {
  check(&scope_.commands.world_ == &world, "a loop can record only into Commands of its own world");
  if (outermost_) {
    Inside::parts(world).loops.fetch_add(1, relaxed);
  }
}

Loop::~Loop() {
  if (handed_in_.load(relaxed) != nullptr) {  // the end of the parallel_for orders it
    join_into(own_.list_);
  }
  leave();
}

void Loop::finish() {
  leave();
  if (!own_.empty()) {
    check(Inside::parts(own_.world_).loops.load(relaxed) == 0,
          "a loop that runs beside another cannot apply its commands; give it a Commands to record into");
    own_.apply();
  }
}

void Loop::leave() noexcept {
  scope_.leave();
  if (std::exchange(outermost_, false)) {
    Inside::parts(own_.world_).loops.fetch_sub(1, relaxed);
  }
}

Loop::Range::Range(Loop& loop, std::size_t begin) noexcept
    : loop_{loop},
      begin_{begin},
      commands_{loop.own_.world_},
      scope_{loop.own_.world_, commands_, loop.scope_.access} {}

void Loop::hand_in(std::size_t begin, CommandList& list) {
  Part* part = list.construct<Part>(begin, Inside::parts(own_.world_).command_pool);
  part->list.append(list);
  part->next =
      handed_in_.exchange(part, relaxed);  // nobody follows the links until the parallel_for has ended
}

void Loop::join_into(CommandList& list) noexcept {
  for (Part* part = sorted(handed_in_.exchange(nullptr, relaxed)); part != nullptr; part = part->next) {
    list.append(part->list);
  }
}

/// A merge sort, which needs no memory.
Loop::Part* Loop::sorted(Part* parts) noexcept {
  if (parts == nullptr || parts->next == nullptr) {
    return parts;
  }
  Part* left = nullptr;
  Part* right = nullptr;
  while (parts != nullptr) {
    Part* part = std::exchange(parts, parts->next);
    part->next = std::exchange(left, part);
    std::swap(left, right);
  }
  left = sorted(left);
  right = sorted(right);

  Part** tail = &parts;
  while (left != nullptr && right != nullptr) {
    Part*& lower = left->begin < right->begin ? left : right;
    *tail = std::exchange(lower, lower->next);
    tail = &(*tail)->next;
  }
  *tail = left != nullptr ? left : right;
  return parts;
}

}  // namespace weft::detail
