// Waiting for something that cannot wake anyone, and has to be asked: a GPU.
#pragma once

#include <cstdint>

#include <weft/jobs/wait_limit.hpp>

namespace weft::detail {

/// A number that only rises.
class Gauge {
 public:
  /// Any thread may call it at any time, a worker between two jobs included, so it may not wait or suspend.
  virtual std::uint64_t level() noexcept = 0;

 protected:
  ~Gauge() = default;
};

/// Returns `ready` once the gauge has reached `level`. A job parks while workers poll for it; a plain thread
/// polls for itself. `what` completes "waits for", and `limit` may be null.
WaitStatus wait_for_level(Gauge& gauge, std::uint64_t level, const char* what,
                          const WaitLimit* limit) noexcept;

}  // namespace weft::detail
