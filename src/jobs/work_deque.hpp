#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <weft/base/atomic.hpp>
#include <weft/base/platform.hpp>

namespace weft::detail {

/// A Chase-Lev deque of pointers. Its owner pushes and pops at the bottom; any thread steals from the top.
///
/// The owner lowers `bottom` and then reads `top`, while a thief reads `top` and then `bottom`. All four are
/// sequentially consistent, so when both want the last element at least one of them notices, and the
/// compare-and-swap on `top` decides. It grows without bound, and keeps old rings for thieves still reading
/// them.
template <class T>
class WorkDeque {
 public:
  /// `capacity` is a power of two.
  explicit WorkDeque(std::size_t capacity = 1024) { install(std::make_unique<Ring>(capacity)); }

  // For the owner. Only it writes `bottom` and the slots, so it reads them relaxed.

  void push(T* element) noexcept {
    const std::int64_t bottom = bottom_.load(relaxed);
    if (bottom - known_top_ > mask_) [[unlikely]] {
      make_room(bottom);
    }
    slots_[bottom & mask_].store(element, relaxed);  // published by the next line
    bottom_.store(bottom + 1, release);              // pairs with steal()
  }

  /// The newest element, or null.
  T* pop() noexcept {
    const std::int64_t last = bottom_.load(relaxed) - 1;
    if (last < top_.load(relaxed)) {  // `top` only grows, so a stale value cannot hide an element
      return nullptr;
    }
    bottom_.store(last, seq_cst);
    std::int64_t top = top_.load(seq_cst);
    T* element = slots_[last & mask_].load(relaxed);
    if (top < last) [[likely]] {
      return element;
    }
    const bool won = top == last && top_.compare_exchange_strong(top, top + 1);
    bottom_.store(last + 1, release);  // pairs with steal(), as every store of `bottom` must
    return won ? element : nullptr;
  }

  /// The element that `depth` pops would uncover, or null. A thief may be taking it at this moment.
  T* peek(std::size_t depth) const noexcept {
    const std::int64_t index = bottom_.load(relaxed) - 1 - static_cast<std::int64_t>(depth);
    return index < top_.load(relaxed) ? nullptr : slots_[index & mask_].load(relaxed);
  }

  // For any thread.

  /// The oldest element, or null if the deque was seen empty.
  T* steal() noexcept {
    std::int64_t top = top_.load(seq_cst);
    while (top < bottom_.load(seq_cst)) {
      T* element = ring_.load(acquire)->at(top).load(relaxed);  // pairs with install(); ordered by `bottom`
      if (top_.compare_exchange_strong(top, top + 1)) {
        return element;
      }
    }
    return nullptr;
  }

  std::size_t size() const noexcept {
    const std::int64_t top = top_.load(seq_cst);
    return static_cast<std::size_t>(std::max<std::int64_t>(bottom_.load(seq_cst) - top, 0));
  }

  /// Changes whenever the oldest element is taken.
  std::int64_t oldest_position() const noexcept { return top_.load(seq_cst); }

 private:
  struct Ring {
    explicit Ring(std::size_t capacity) : slots(capacity) {}
    Atomic<T*>& at(std::int64_t index) noexcept {
      return slots[static_cast<std::size_t>(index) & (slots.size() - 1)];
    }

    std::vector<Atomic<T*>> slots;
    std::unique_ptr<Ring> older;
  };

  WEFT_NOINLINE void make_room(std::int64_t bottom) noexcept {
    known_top_ = top_.load(acquire);  // pairs with steal(), which has then finished with the slots below
    if (bottom - known_top_ > mask_) {
      auto larger = std::make_unique<Ring>(2 * newest_->slots.size());
      for (std::int64_t index = known_top_; index < bottom; ++index) {
        larger->at(index).store(newest_->at(index).load(relaxed), relaxed);  // published by install()
      }
      install(std::move(larger));
    }
  }

  void install(std::unique_ptr<Ring> ring) noexcept {
    ring->older = std::move(newest_);
    newest_ = std::move(ring);
    slots_ = newest_->slots.data();
    mask_ = static_cast<std::int64_t>(newest_->slots.size()) - 1;
    ring_.store(newest_.get(), release);  // pairs with steal()
  }

  alignas(cache_line) Atomic<std::int64_t> top_{0};
  Atomic<Ring*> ring_{nullptr};
  alignas(cache_line) Atomic<std::int64_t> bottom_{0};
  // The owner's own copies, which spare it the cache line that thieves write.
  std::int64_t known_top_ = 0;
  std::int64_t mask_ = 0;
  Atomic<T*>* slots_ = nullptr;
  std::unique_ptr<Ring> newest_;
};

}  // namespace weft::detail
