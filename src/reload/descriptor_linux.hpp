#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include <weft/base/result.hpp>

namespace weft::detail::os {

/// Owns a file descriptor, or holds the -1 of a call that failed.
class OwnedDescriptor {
 public:
  explicit OwnedDescriptor(int number) noexcept : number_{number} {}
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  OwnedDescriptor& operator=(const OwnedDescriptor&) = delete;

  ~OwnedDescriptor() {
    if (number_ >= 0) {
      close(number_);
    }
  }

  int get() const noexcept { return number_; }
  int release() noexcept { return std::exchange(number_, -1); }

 private:
  int number_;
};

inline Error error_from_errno(const char* what) {
  const int code = errno;
  return {std::string{what} + ": " + std::generic_category().message(code)};
}

}  // namespace weft::detail::os
