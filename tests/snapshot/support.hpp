// What the tests of snapshots share. Types are here because one name may mean only one type.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/snapshot.hpp>

#include "snapshot/sample.hpp"

namespace weft::test {

using Bytes = std::vector<std::byte>;
using Entities = std::vector<Entity>;

inline Entities listed(const Related& related) { return {related.begin(), Related::end()}; }

inline bool skip_all(std::string_view /*type*/) { return true; }

template <class T>
testing::AssertionResult succeeds(const Result<T>& result) {
  return result ? testing::AssertionSuccess() : testing::AssertionFailure() << result.error().message;
}

template <class T>
testing::AssertionResult fails_with(const Result<T>& result, std::string_view cause) {
  if (result) {
    return testing::AssertionFailure() << "it succeeded";
  }
  return testing::AssertionResult{result.error().message.find(cause) != std::string::npos}
         << "it said: " << result.error().message;
}

struct Unreflected {
  std::unique_ptr<int> value;
};

struct PlainSecret {
  int value = 0;
};

/// Knows how many of its kind exist, and notices being moved as raw bytes.
struct Census {
  static inline int living = 0;

  explicit Census(int initial = 0) noexcept : value{initial} { ++living; }
  Census(Census&& other) noexcept : value{other.value} { ++living; }
  ~Census() {
    EXPECT_EQ(self, this);
    --living;
  }

  int value;
  const Census* self = this;
};
WEFT_REFLECT(Census, value);

}  // namespace weft::test
