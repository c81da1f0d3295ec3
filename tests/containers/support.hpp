// Seeded dice, and elements that notice how a container treats them.
#pragma once

#include <atomic>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

#include <weft/base/platform.hpp>

/// The statement throws that exception, or in a build without exceptions aborts with that message.
#if WEFT_EXCEPTIONS
#define WEFT_EXPECT_REFUSAL(statement, exception, message) EXPECT_THROW(statement, exception)
#else
#define WEFT_EXPECT_REFUSAL(statement, exception, message) EXPECT_DEATH(statement, message)
#endif

namespace weft::test {

/// Gives the same numbers on every run, and others under --gtest_random_seed=N. A failure prints the seed.
class Dice {
 public:
  WEFT_NOINLINE explicit Dice(std::size_t stream = 0)
      : engine_{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)) << 16U | stream},
        trace_{__FILE__, __LINE__,
               "seed " + std::to_string(GTEST_FLAG_GET(random_seed)) + ", stream " + std::to_string(stream)} {
  }

  WEFT_NOINLINE std::size_t below(std::size_t bound) { return engine_() % bound; }
  int number(int bound) { return static_cast<int>(below(static_cast<std::size_t>(bound))); }

 private:
  std::mt19937_64 engine_;
  testing::ScopedTrace trace_;
};

/// Set to n, it lets n calls of burn_fuse() pass and makes the next one throw.
inline int fuse = -1;

inline void burn_fuse() {
#if WEFT_EXCEPTIONS
  if (fuse < 0) {  // and so writes nothing in the tests with threads
    return;
  }
  if (fuse-- == 0) {
    throw std::runtime_error{"the fuse blew"};
  }
#endif
}

inline std::atomic<int> live_elements{0};

/// A number that counts its instances, and fails the test if it is used when dead or is moved as bytes.
/// Making or copying one burns the fuse, and so does moving one unless `SafeMove`.
/// Its members are kept out of line, since the tests then compile sooner.
template <bool SafeMove>
class Element {
 public:
  static constexpr int moved_from = -1;

  WEFT_NOINLINE Element(int value = 0) : value_{value} {
    burn_fuse();
    count(1);
  }

  WEFT_NOINLINE Element(const Element& other) : Element{other.value()} {}

  // NOLINTNEXTLINE(performance-noexcept-move-constructor): containers must cope with such types
  WEFT_NOINLINE Element(Element&& other) noexcept(SafeMove) : value_{other.take()} { count(1); }

  WEFT_NOINLINE Element& operator=(const Element& other) {
    if (this != &other) {
      burn_fuse();
      assign(other.value());
    }
    return *this;
  }

  // NOLINTNEXTLINE(performance-noexcept-move-constructor): as above
  WEFT_NOINLINE Element& operator=(Element&& other) noexcept(SafeMove) {
    assign(other.take());
    return *this;
  }

  WEFT_NOINLINE ~Element() {
    expect_alive();
    *static_cast<const Element* volatile*>(&self_) = nullptr;  // or the store is dropped as dead
    count(-1);
  }

  WEFT_NOINLINE int value() const {
    expect_alive();
    return value_;
  }

  friend bool operator==(const Element& a, const Element& b) { return a.value() == b.value(); }
  friend bool operator<(const Element& a, const Element& b) { return a.value() < b.value(); }

 private:
  /// Relaxed, so that counting orders no threads and hides no race.
  static void count(int change) { live_elements.fetch_add(change, std::memory_order_relaxed); }

  void expect_alive() const {
    if (self_ != this) {
      ADD_FAILURE() << "an element was used outside its lifetime";
    }
  }

  void assign(int value) {
    expect_alive();
    value_ = value;
  }

  int take() {
    if constexpr (!SafeMove) {
      burn_fuse();
    }
    const int taken = value();
    value_ = moved_from;
    return taken;
  }

  int value_;
  const Element* self_ = this;
};

using Tracked = Element<true>;
using Fragile = Element<false>;

struct alignas(128) Aligned {
  int value;
};

inline bool is_aligned(const Aligned& element) {
  return reinterpret_cast<std::uintptr_t>(&element) % alignof(Aligned) == 0;
}

/// Checks that a test destroys each element that it makes, once.
class LeakChecked : public testing::Test {
 protected:
  void TearDown() override {
    fuse = -1;
    EXPECT_EQ(live_elements.exchange(0), 0);
  }
};

#if WEFT_EXCEPTIONS
/// Calls `change` with the fuse at 0, 1, 2 and so on until it returns, and `after_throw` each time that it
/// throws instead. Returns how often that was.
inline int throw_at_every_step(const std::function<void()>& change,
                               const std::function<void()>& after_throw) {
  for (int steps = 0;; ++steps) {
    try {
      fuse = steps;
      change();
      fuse = -1;
      return steps;
    } catch (const std::runtime_error&) {
      after_throw();
    }
  }
}
#endif

}  // namespace weft::test
