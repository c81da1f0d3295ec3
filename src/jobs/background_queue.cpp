#include "jobs/background_queue.hpp"

#include <algorithm>
#include <array>

#include "jobs/urgency.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {
namespace {

/// Only for values that a lock guards.
void add(Atomic<std::size_t>& value, std::size_t amount) noexcept {
  value.store(value.load(relaxed) + amount, relaxed);
}
void subtract(Atomic<std::size_t>& value, std::size_t amount) noexcept {
  value.store(value.load(relaxed) - amount, relaxed);
}

template <class Matches>
Job* find(const JobLine& line, Matches matches) noexcept {
  Job* job = line.front();
  while (job != nullptr && !matches(*job)) {
    job = job->next;
  }
  return job;
}

}  // namespace

BackgroundQueue::BackgroundQueue(std::size_t workers, Sleep& sleep)
    : sleep_{sleep}, seat_count_{std::max<std::size_t>(workers - 1, 1)}, seats_(workers) {}

void BackgroundQueue::push_fresh(Job& job) noexcept {
  std::unique_lock lock{mutex_};
  insert(job, fresh_);
  publish_and_notify(lock, 1);
}

void BackgroundQueue::push_resumed(List<Job>& fibers) noexcept {
  std::unique_lock lock{mutex_};
  std::size_t count = 0;
  for (; !fibers.empty(); ++count) {
    insert(*fibers.pop_front(), resumed_);
  }
  publish_and_notify(lock, count);
}

// A job is marked as wanted before promote() takes the lock, and insert() reads the mark under the lock.
// So one of the two puts it in the right line.
void BackgroundQueue::promote(Job& job) noexcept {
  std::unique_lock lock{mutex_};
  if ((resumed_.contains(job) || fresh_.contains(job)) && is_wanted(job)) {
    insert(*remove(&job), wanted_);
    publish_and_notify(lock, 1);
  }
}

void BackgroundQueue::promote_all() noexcept {
  std::unique_lock lock{mutex_};
  std::size_t count = 0;
  for (const JobLine* line : {&resumed_, &fresh_}) {
    for (Job* next = line->front(); next != nullptr;) {
      Job* job = std::exchange(next, next->next);
      if (is_wanted(*job)) {
        insert(*remove(job), wanted_);
        ++count;
      }
    }
  }
  publish_and_notify(lock, count);
}

Job* BackgroundQueue::take_slow(const Worker& worker) noexcept {
  if (!has_seat_for(worker) && pinned_size_.load(relaxed) == 0 &&
      (grace_ends() == never || grace_ends() > Clock::now())) {
    return nullptr;
  }
  std::unique_lock lock{mutex_};
  const bool has_seat = has_seat_for(worker);
  Job* job = remove(has_seat ? choose(worker) : choose_past_seats(worker));
  if (job != nullptr) {
    if (has_seat) {
      ++turnovers_;
      last_turnover_ = Clock::now();
    }
    Seat& seat = seats_[worker.index()];
    add(seated_, seat.taken ? 0 : 1);
    seat = {.taken = true, .counter = job->counter.load(relaxed)};
    nothing_to_rescue_ = false;
  }
  // Others may have been keeping seats free for several jobs that are pinned to this worker.
  publish_and_notify(lock, job != nullptr && job->pinned_to != nullptr ? size_.load(relaxed) : 0);
  return job;
}

/// The job that `worker`, which has a seat or may have one, is to run next.
Job* BackgroundQueue::choose(const Worker& worker) const noexcept {
  std::array lines{&wanted_, &resumed_, &fresh_};
  if (turnovers_ % 32 == 31) {
    // Now and then a later line goes first, so that a busy earlier one cannot starve it.
    std::swap(lines[0], lines[1 + turnovers_ / 32 % 2]);
  }
  // A seat is left free for each job that is passed over because it is pinned to a worker with none.
  std::size_t seats = seat_count_ - seated_.load(relaxed) + (worker.has_seat() ? 1 : 0);
  for (const JobLine* line : lines) {
    for (Job* job = line->front(); job != nullptr; job = job->next) {
      if (job->pinned_to == nullptr || job->pinned_to == &worker) {
        return job;
      }
      if (line != &wanted_ && !seats_[job->pinned_to->index()].taken && --seats == 0) {
        return nullptr;
      }
    }
  }
  return nullptr;
}

Job* BackgroundQueue::choose_past_seats(const Worker& worker) noexcept {
  // A pinned job has no choice of worker, so there is no seat for it to wait for.
  if (pinned_size_.load(relaxed) != 0) {
    if (Job* pinned = find(wanted_, [&](const Job& job) { return job.pinned_to == &worker; })) {
      return pinned;
    }
  }
  if (Clock::now() < last_turnover_ + grace) {
    return nullptr;
  }
  const auto is_being_served = [&](const Counter* counter) {
    const Seat* own = &seats_[worker.index()];
    return counter != nullptr && std::ranges::any_of(seats_, [&](const Seat& seat) {
             return &seat != own && seat.taken && seat.counter == counter;
           });
  };
  Job* starved = find(wanted_, [&](const Job& job) {
    return job.pinned_to == nullptr && !is_being_served(job.counter.load(relaxed));
  });
  nothing_to_rescue_ = starved == nullptr;
  return starved;
}

void BackgroundQueue::leave(const Worker& worker) noexcept {
  std::unique_lock lock{mutex_};
  seats_[worker.index()] = {};
  subtract(seated_, 1);
  nothing_to_rescue_ = false;
  publish_and_notify(lock, size_.load(relaxed) != 0 ? 1 : 0);
}

Job* BackgroundQueue::take(JobRef wanted) noexcept {
  const std::scoped_lock lock{mutex_};
  Job* job = remove(fresh_.holds_unstarted(wanted) || wanted_.holds_unstarted(wanted) ? wanted.job : nullptr);
  publish();
  return job;
}

Job* BackgroundQueue::take(const Counter& counter) noexcept {
  const std::scoped_lock lock{mutex_};
  Job* job = fresh_.find_recent(counter);
  job = remove(job != nullptr ? job : wanted_.find_recent(counter));
  publish();
  return job;
}

bool BackgroundQueue::has_work_for(const Worker& worker) noexcept {
  const std::scoped_lock lock{mutex_};
  if (has_seat_for(worker)) {
    return choose(worker) != nullptr;
  }
  return pinned_size_.load(relaxed) != 0 &&
         find(wanted_, [&](const Job& job) { return job.pinned_to == &worker; }) != nullptr;
}

bool BackgroundQueue::has_seat_for(const Worker& worker) const noexcept {
  return seated_.load(relaxed) - (worker.has_seat() ? 1 : 0) < seat_count_;
}

void BackgroundQueue::insert(Job& job, JobLine& unless_wanted) noexcept {
  JobLine& line = is_wanted(job) ? wanted_ : unless_wanted;
  line.push_back(job);
  add(size_, 1);
  add(pinned_size_, job.pinned_to != nullptr ? 1 : 0);
  if (&line == &wanted_) {
    add(wanted_size_, 1);
    nothing_to_rescue_ = false;
  }
}

Job* BackgroundQueue::remove(Job* job) noexcept {
  if (job != nullptr) {
    subtract(size_, 1);
    subtract(pinned_size_, job->pinned_to != nullptr ? 1 : 0);
    subtract(wanted_size_, wanted_.contains(*job) ? 1 : 0);
    job->line.load(relaxed)->remove(*job);
  }
  return job;
}

void BackgroundQueue::publish() noexcept {
  const bool blocked = !wanted_.empty() && seated_.load(relaxed) >= seat_count_ && !nothing_to_rescue_;
  if (const TimePoint ends = blocked ? last_turnover_ + grace : never; ends != grace_ends()) {
    grace_ends_.store(ends, seq_cst);
  }
}

void BackgroundQueue::publish_and_notify(std::unique_lock<std::mutex>& lock, std::size_t count) noexcept {
  publish();
  const bool any_pinned = pinned_size_.load(relaxed) != 0;
  const std::size_t free_seats = seat_count_ - std::min(seated_.load(relaxed), seat_count_);
  lock.unlock();
  // With no seat free nobody need wake: whoever leaves one comes here again.
  if (count != 0 && any_pinned) {
    sleep_.notify_all();
  } else {
    sleep_.notify(std::min(count, free_seats));
  }
  if (count != 0) {
    sleep_.cover(grace_ends());
  }
}

}  // namespace weft::detail
