#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include <weft/base/result.hpp>

namespace weft::detail {

/// What a load may still allocate. A few bytes of input can stand for a large default value.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::uint64_t limit = std::numeric_limits<std::uint64_t>::max()) noexcept
      : limit_{limit}, left_{limit} {}

  Result<void> spend(std::uint64_t count, std::uint64_t bytes_each) {
    if (bytes_each != 0 && count > left_ / bytes_each) [[unlikely]] {
      return Error{"it would take more memory than the limit of " + std::to_string(limit_) +
                   " bytes (LoadOptions::memory_limit)"};
    }
    left_ -= count * bytes_each;
    return {};
  }

 private:
  std::uint64_t limit_;
  std::uint64_t left_;
};

}  // namespace weft::detail
