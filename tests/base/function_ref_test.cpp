#include <weft/base.hpp>

#include <memory>

#include <gtest/gtest.h>

namespace {

int twice(int value) { return 2 * value; }

TEST(FunctionRef, CallsTheOriginalAndNotACopy) {
  auto count = [calls = 0]() mutable { return ++calls; };
  const weft::FunctionRef<int()> borrowed = count;
  borrowed();
  EXPECT_EQ(count(), 2);
}

TEST(FunctionRef, KeepsAFunctionPointerThatWasATemporary) {
  const weft::FunctionRef<int(int)> by_name = twice;
  const weft::FunctionRef<int(int)> by_pointer = &twice;
  EXPECT_EQ(by_name(2), 4);
  EXPECT_EQ(by_pointer(3), 6);
}

TEST(FunctionRef, ForwardsMoveOnlyArguments) {
  const auto unwrap = [](std::unique_ptr<int> value) { return *value; };
  EXPECT_EQ(weft::FunctionRef<int(std::unique_ptr<int>)>{unwrap}(std::make_unique<int>(5)), 5);
}

}  // namespace
