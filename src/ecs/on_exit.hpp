#pragma once

#include <utility>

namespace weft::detail {

/// Does something when its scope ends, by an exception too.
template <class F>
class OnExit {
 public:
  explicit OnExit(F action) noexcept : action_{std::move(action)} {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { action_(); }

 private:
  F action_;
};

}  // namespace weft::detail
