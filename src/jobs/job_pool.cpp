#include "jobs/job_pool.hpp"

#include <algorithm>
#include <bit>

namespace weft::detail {

void JobPool::take(std::span<Job*> jobs) noexcept {
  const std::scoped_lock lock{mutex_};
  while (free_.size() < jobs.size()) {
    Slab& slab = *slabs_.emplace_back(std::make_unique<Slab>());
    free_.reserve(std::bit_ceil(slabs_.size()) * slab.size());  // so that give() never allocates
    for (std::size_t i = slab.size(); i-- > 0;) {
      free_.push_back(&slab[i]);
    }
  }
  const auto first = free_.end() - std::ssize(jobs);
  std::copy(first, free_.end(), jobs.begin());
  free_.erase(first, free_.end());
}

void JobPool::give(std::span<Job* const> jobs) noexcept {
  const std::scoped_lock lock{mutex_};
  free_.insert(free_.end(), jobs.begin(), jobs.end());
}

void JobPool::for_each(FunctionRef<void(Job&)> visit) noexcept {
  const std::scoped_lock lock{mutex_};
  for (const std::unique_ptr<Slab>& slab : slabs_) {
    std::for_each(slab->begin(), slab->end(), visit);
  }
}

void JobCache::refill() noexcept {
  pool_.take(std::span{jobs_}.first(batch));
  size_ = batch;
  // They were probably given back by the thief that ran them.
  std::for_each(jobs_.rend() - batch, jobs_.rend(), [](const Job* job) { job->prefetch(); });
}

void JobCache::spill() noexcept {
  pool_.give(std::span{jobs_}.last(batch));
  size_ -= batch;
}

}  // namespace weft::detail
