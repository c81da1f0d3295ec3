#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/platform.hpp>

#include "base/try_call.hpp"

namespace weft::detail {

struct ImageEntry;

using ExceptionHook = std::function<void(std::exception_ptr, std::string_view)>;

/// An exception that left a job. It carries the hook along, because it may outlive the scheduler.
struct Failure {
  /// Keeps the code of the exception, and the name, from being unloaded. It is first, so that it goes last.
  std::vector<std::shared_ptr<const ImageEntry>> images;
  std::exception_ptr exception;
  const char* job_name;
  std::shared_ptr<const ExceptionHook> hook;

  /// Of the exception that the calling job is handling.
  WEFT_COLD static std::unique_ptr<Failure> capture() noexcept;

  [[noreturn]] void rethrow() const { std::rethrow_exception(exception); }
  void report_uncollected() const noexcept;
};

}  // namespace weft::detail
