#include <weft/frame/gpu_timeline.hpp>

#include <utility>

#include <weft/jobs/detail/gauge.hpp>

namespace weft {

/// A lost device is past every value, which ends every wait.
std::uint64_t GpuTimeline::level() noexcept {
  const Result<std::uint64_t> value = completed();
  return value ? *value : ~std::uint64_t{0};
}

Result<std::uint64_t> GpuTimeline::completed() {
  if (!lost_.load()) {
    Result<std::uint64_t> value = read_completed();
    if (value) {
      return value;
    }
    mark_lost(value.error());
  }
  return cause_;
}

Result<void> GpuTimeline::wait(std::uint64_t value) {
  if (const Result<WaitStatus> status = wait_within(value, nullptr); !status) {
    return status.error();
  }
  return {};
}

Result<WaitStatus> GpuTimeline::wait(std::uint64_t value, const WaitLimit& limit) {
  return wait_within(value, &limit);
}

Result<WaitStatus> GpuTimeline::wait_within(std::uint64_t value, const WaitLimit* limit) {
  const WaitStatus status = detail::wait_for_level(*this, value, "the GPU", limit);
  if (lost_.load()) {
    return cause_;
  }
  return status;
}

void GpuTimeline::mark_lost(Error cause) noexcept {
  const std::scoped_lock lock{losing_};
  if (!lost_.load()) {
    cause_ = std::move(cause);
    lost_.store(true);
  }
}

}  // namespace weft
