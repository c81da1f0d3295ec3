// Waiting for several jobs. Name them as arguments, each an Async or a WorkId, or as one range of either;
// only the range forms take a limit. The handles keep their results and exceptions, and await() then returns
// at once.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <vector>

#include <weft/jobs/async.hpp>
#include <weft/jobs/work_id.hpp>

namespace weft {

/// How when_any() with a limit ended. With `ready`, `index` is as the form without a limit returns it.
struct FirstReady {
  WaitStatus status;
  std::size_t index;
};

namespace detail {

inline WorkId work_id(WorkId id) noexcept { return id; }

template <class T>
WorkId work_id(const Async<T>& job) noexcept {
  return job.id();
}

template <class T>
concept Work = requires(const T& work) { detail::work_id(work); };

template <class R>
concept WorkRange = requires(const R& range) {
  detail::work_id(*std::begin(range));
  std::end(range);
};

FirstReady wait_for_any(std::span<const WorkId> ids, const WaitLimit* limit) noexcept;

template <WorkRange R>
FirstReady wait_for_any_in(const R& jobs, const WaitLimit* limit) {
  if constexpr (std::convertible_to<const R&, std::span<const WorkId>>) {
    return wait_for_any(jobs, limit);
  } else {
    std::vector<WorkId> ids;
    if constexpr (requires { std::size(jobs); }) {
      ids.reserve(std::size(jobs));
    }
    for (const auto& job : jobs) {
      ids.push_back(detail::work_id(job));
    }
    return wait_for_any(ids, limit);
  }
}

}  // namespace detail

/// Returns when all of the jobs have ended.
template <detail::Work... Jobs>
void when_all(const Jobs&... jobs) noexcept {
  (weft::wait(detail::work_id(jobs)), ...);
}

template <detail::WorkRange R>
void when_all(const R& jobs) {
  for (const auto& job : jobs) {
    weft::wait(detail::work_id(job));
  }
}

template <detail::WorkRange R>
[[nodiscard]] WaitStatus when_all(const R& jobs, const WaitLimit& limit) {
  for (const auto& job : jobs) {
    if (const WaitStatus status = weft::wait(detail::work_id(job), limit); status != WaitStatus::ready) {
      return status;
    }
  }
  return WaitStatus::ready;
}

/// Returns when one of the jobs has ended, with the position of the first that has. The others run on.
/// There must be at least one, and an empty Async counts as ended.
template <detail::Work... Jobs>
  requires(sizeof...(Jobs) != 0)
std::size_t when_any(const Jobs&... jobs) noexcept {
  return detail::wait_for_any(std::array{detail::work_id(jobs)...}, nullptr).index;
}

template <detail::WorkRange R>
std::size_t when_any(const R& jobs) {
  return detail::wait_for_any_in(jobs, nullptr).index;
}

template <detail::WorkRange R>
[[nodiscard]] FirstReady when_any(const R& jobs, const WaitLimit& limit) {
  return detail::wait_for_any_in(jobs, &limit);
}

}  // namespace weft
