#include <weft/base.hpp>

#include <memory>

#include <gtest/gtest.h>

namespace {

TEST(Result, HandsOverAMoveOnlyValue) {
  weft::Result<std::unique_ptr<int>> result = std::make_unique<int>(7);
  ASSERT_TRUE(result);
  const std::unique_ptr<int> value = *std::move(result);
  EXPECT_EQ(*value, 7);
}

TEST(Result, AFalseValueIsStillASuccess) {
  const weft::Result<bool> result = false;
  ASSERT_TRUE(result);
  EXPECT_FALSE(*result);
}

TEST(Result, CarriesTheCauseOfAFailure) {
  const weft::Result<int> result = weft::Error{"no such file"};
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, "no such file");
}

TEST(Result, OfVoidSucceedsUnlessGivenAnError) {
  EXPECT_TRUE(weft::Result<void>{});
  const weft::Result<void> failed = weft::Error{"a cycle"};
  ASSERT_FALSE(failed);
  EXPECT_EQ(failed.error().message, "a cycle");
}

TEST(ResultDeathTest, TakingTheValueOfAFailureNamesTheCauseAndThePlace) {
  const weft::Result<int> result = weft::Error{"no such file"};
  EXPECT_DEATH(static_cast<void>(*result),
               "weft: a Result that failed has no value: no such file.*result.hpp:");
}

TEST(ResultDeathTest, TakingTheErrorOfASuccessAborts) {
  EXPECT_DEATH(static_cast<void>(weft::Result<int>{1}.error()), "weft: a Result that succeeded has no error");
  EXPECT_DEATH(static_cast<void>(weft::Result<void>{}.error()), "weft: a Result that succeeded has no error");
}

}  // namespace
