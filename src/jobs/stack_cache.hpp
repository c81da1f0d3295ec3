#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "base/os.hpp"
#include "fiber/stack_pool.hpp"

namespace weft::detail {

/// One worker's spare stacks of the scheduler's usual size. Other sizes come straight from the pool.
class StackCache {
 public:
  explicit StackCache(std::size_t size) noexcept : pool_{StackPool::instance()}, stack_size_{size} {}
  StackCache(const StackCache&) = delete;
  StackCache& operator=(const StackCache&) = delete;
  ~StackCache() { pool_.give(std::span{stacks_}.first(count_)); }

  StackPool& pool() const noexcept { return pool_; }

  Context& take(std::size_t size) noexcept {
    if (size != stack_size_) [[unlikely]] {
      return pool_.take(size);
    }
    if (count_ == 0) [[unlikely]] {
      refill();
    }
    return *stacks_[--count_];
  }

  void give(Context& stack) noexcept {
    if (stack.size != stack_size_) [[unlikely]] {
      pool_.give(stack);
      return;
    }
    if (count_ == stacks_.size()) [[unlikely]] {
      give_back_oldest(batch);
    }
    stacks_[count_++] = &stack;
    used_ = true;
  }

  /// Whether shrink() has anything to do.
  bool was_used() const noexcept { return used_; }

  /// For a worker that has long been idle. It keeps the top of one stack, so that its next job starts
  /// quickly.
  void shrink() noexcept {
    if (count_ != 0) {
      give_back_oldest(count_ - 1);
      StackPool::scrub(*stacks_.front(), StackPool::headroom);
    }
    used_ = false;
  }

 private:
  static constexpr std::size_t batch = 16;

  /// Stacks from the pool are cold, each a miss in the TLB. Asked for together, the misses overlap.
  WEFT_NOINLINE void refill() noexcept {
    count_ = pool_.take(stack_size_, std::span{stacks_}.first(batch));
    for (const Context* stack : std::span{stacks_}.first(count_)) {
      prefetch_for_write(stack);
    }
    for (const Context* stack : std::span{stacks_}.first(count_)) {
      for (std::size_t line = 1; line <= 12; ++line) {
        prefetch_for_write(stack->top - line * cache_line);
      }
    }
  }

  void give_back_oldest(std::size_t count) noexcept {
    pool_.give(std::span{stacks_}.first(count));
    std::ranges::copy(std::span{stacks_}.subspan(count), stacks_.begin());
    count_ -= count;
  }

  StackPool& pool_;
  std::size_t stack_size_;
  std::size_t count_ = 0;
  bool used_ = false;
  std::array<Context*, 2 * batch> stacks_{};
};

}  // namespace weft::detail
