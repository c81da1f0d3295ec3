// What the tests of entities share. Component types are here because one name may mean only one type.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include <weft/ecs.hpp>

namespace weft::test {

struct Position {
  int x = 0;
};

struct Velocity {
  int x = 0;
};

struct Health {
  int points = 0;
};

struct Label {
  std::string text;
};

struct Frozen {};
struct Likes {};

/// Knows how many of its kind exist, and notices being moved as raw bytes.
class Counted {
 public:
  static inline std::atomic<int> living{0};

  explicit Counted(int value = 0) : value_{std::make_unique<int>(value)} { ++living; }
  Counted(Counted&& other) noexcept : value_{std::move(other.value_)} { ++living; }

  ~Counted() {
    EXPECT_EQ(self_, this);
    --living;
  }

  int value() const { return *value_; }

 private:
  std::unique_ptr<int> value_;
  const Counted* self_ = this;
};

using Entities = std::vector<Entity>;

inline Entities listed(const Related& related) { return {related.begin(), Related::end()}; }

/// Entities whose positions count from 0.
inline Entities create_counting(World& world, int count) {
  Entities made;
  made.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    made.push_back(world.create(Position{i}));
  }
  return made;
}

/// Cuts every loop into uneven ranges, and runs the last first: on this thread, or each on its own.
class Backwards final : public WorkScheduler {
 public:
  enum class On : std::uint8_t { this_thread, many_threads };

  explicit Backwards(On on = On::this_thread) noexcept : on_{on} {}

  void parallel_for(std::size_t count, std::size_t min_batch,
                    FunctionRef<void(std::size_t, std::size_t)> body) override {
    const std::size_t length = std::max(count / 7 + 1, min_batch);
    std::vector<std::jthread> threads;
    for (std::size_t range = (count + length - 1) / length; range-- != 0;) {
      const auto run = [=] { body(range * length, std::min(count, (range + 1) * length)); };
      ++ranges;
      if (on_ == On::many_threads) {
        threads.emplace_back(run);
      } else {
        run();
      }
    }
  }

  std::size_t worker_count() const noexcept override { return 7; }

  std::atomic<int> ranges{0};

 private:
  On on_;
};

}  // namespace weft::test
