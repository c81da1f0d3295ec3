#include <weft/jobs/detail/wait_queue.hpp>

#include "base/backoff.hpp"
#include "jobs/job.hpp"
#include "jobs/waiter.hpp"

namespace weft::detail {

WaitQueue::State WaitQueue::load_contended() const noexcept {
  for (unsigned attempt = 0;; ++attempt) {
    back_off(attempt);
    if (const State state = peek(); (state & locked) == 0) {
      return state;
    }
  }
}

Waiter* WaitQueue::claim_one(Claimed& claimed) noexcept {
  while (WaitNode* node = waiters_.pop_front()) {
    Waiter* waiter = node->waiter;
    const bool won = waiter->claim(Outcome::ready);
    node->linked.store(false, release);  // pairs with cancel(); a node that was not won may be gone after it
    if (won) {
      claimed.push_back(*node);
      return waiter;
    }
  }
  return nullptr;
}

Claimed WaitQueue::claim_all() noexcept {
  Claimed claimed;
  for (const Waiter* waiter = claim_one(claimed); !waiters_.empty(); waiter = claim_one(claimed)) {
    if (const Job* fiber = waiter->fiber()) {
      fiber->prefetch_later_record();
    }
  }
  return claimed;
}

void WaitQueue::cancel(WaitQueue* queue, WaitNode& node) noexcept {
  while (node.linked.load(acquire)) {  // pairs with claim_one()
    // A queue with no waiters is never locked from here, which is what lets its owner overwrite() it.
    State state = queue->load();
    if ((state & has_waiters) != 0 && queue->try_lock(state)) {
      if (node.linked.load(relaxed)) {  // under the lock, as is the store
        queue->waiters_.remove(node);
        node.linked.store(false, relaxed);
      }
      queue->unlock(state);
    }
  }
}

}  // namespace weft::detail
