// Weft's errors as exceptions, for the code that can only give up. A frame pipeline rethrows them.
#pragma once

#include <stdexcept>
#include <utility>

#include <weft/base/result.hpp>

namespace sandbox {

inline void require(const weft::Result<void>& result) {
  if (!result) [[unlikely]] {
    throw std::runtime_error{result.error().message};
  }
}

template <class T>
T require(weft::Result<T> result) {
  if (!result) [[unlikely]] {
    throw std::runtime_error{result.error().message};
  }
  return *std::move(result);
}

}  // namespace sandbox
