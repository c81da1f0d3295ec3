// Weft's errors as exceptions, for the code that can only give up. A frame pipeline rethrows them.
#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include <weft/base/result.hpp>

namespace sandbox {

template <class T>
T require(weft::Result<T> result) {
  if (!result) [[unlikely]] {
    throw std::runtime_error{result.error().message};
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

}  // namespace sandbox
