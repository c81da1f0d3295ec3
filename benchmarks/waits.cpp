// Parking and waking: events, a contended mutex, and crowds of parked jobs.
#include <algorithm>
#include <fstream>
#include <numeric>
#include <thread>

#include <weft/jobs.hpp>

#include "harness.hpp"
#include "peers.hpp"

#if WEFT_BENCH_BOOST
#include "boost_fibers.hpp"
#endif

namespace bench {
namespace {

using namespace std::chrono_literals;

// Each work is written once, against the few things that both libraries have.

struct WeftFibers {
  using Mutex = weft::Mutex;

  struct Event : weft::Event {
    void take() {
      wait();
      reset();
    }
  };

  template <class F>
  void spawn(F function) {
    weft::spawn(counter, function);
  }
  void join() { counter.wait(); }

  weft::Counter counter;
};

#if WEFT_BENCH_BOOST
struct BoostFibers {
  using Mutex = boost::fibers::mutex;
  using Event = BoostEvent;

  template <class F>
  void spawn(F function) {
    fibers.emplace_back(std::allocator_arg, stacks, function);
  }

  void join() {
    for (boost::fibers::fiber& fiber : fibers) {
      fiber.join();
    }
    fibers.clear();
  }

  /// Boost's own pool is not thread-safe, and its stacks have no guards. The fibers are made and joined by
  /// one thread.
  boost::fibers::pooled_fixedsize_stack stacks{std::size_t{64} << 10U};
  std::vector<boost::fibers::fiber> fibers;
};
#endif

/// In nanoseconds a hand-over.
template <class Fibers>
double pass_token() {
  constexpr int trips = 50'000;
  Fibers fibers;
  return median_time(5,
                     [&] {
                       typename Fibers::Event ping;
                       typename Fibers::Event pong;
                       int token = 0;
                       fibers.spawn([&] {
                         for (int trip = 0; trip < trips; ++trip) {
                           token += 1;
                           ping.set();
                           pong.take();
                         }
                       });
                       fibers.spawn([&] {
                         for (int trip = 0; trip < trips; ++trip) {
                           ping.take();
                           verify(token++ == 2 * trip + 1, "the token alternates");
                           pong.set();
                         }
                       });
                       fibers.join();
                     }) /
         (2 * trips);
}

struct Contention {
  double nanoseconds_a_lock;
  double fair_share_over_least;
};

/// 64 jobs do about 20 ns of work under the mutex and as much outside it.
template <class Fibers>
Contention contend() {
  constexpr std::size_t jobs = 64;
  Fibers fibers;
  typename Fibers::Mutex mutex;
  std::uint64_t guarded = 0;
  std::uint64_t total = 0;
  std::vector<std::uint64_t> turns(jobs);
  alignas(64) std::atomic<bool> stop{false};
  const Clock::time_point start = Clock::now();
  const std::jthread timer{[&] {
    std::this_thread::sleep_for(300ms);
    stop = true;
  }};
  for (std::uint64_t& result : turns) {
    fibers.spawn([&] {
      std::uint64_t own_turns = 0;
      for (std::uint64_t own = 0; !stop; ++own_turns) {
        own = churn(own, 10);
        const std::scoped_lock lock{mutex};
        guarded = churn(guarded + own, 10);
        ++total;
      }
      result = own_turns;
    });
  }
  fibers.join();
  const double time = nanoseconds_since(start);
  verify(total == std::accumulate(turns.begin(), turns.end(), std::uint64_t{0}), "the mutex excludes");
  const auto least = static_cast<double>(*std::ranges::min_element(turns));
  return {time / static_cast<double>(total), static_cast<double>(total) / jobs / least};
}

/// Starts `count` jobs that all wait for one event, and sets it when the last has begun to.
template <class Fibers>
void park_and_release(Fibers& fibers, int count, const std::function<void()>& while_parked = [] {}) {
  typename Fibers::Event all_parked;
  typename Fibers::Event gate;
  int parked = 0;
  int released = 0;
  for (int job = 0; job < count; ++job) {
    fibers.spawn([&] {
      if (++parked == count) {
        all_parked.set();
      }
      gate.wait();
      ++released;
    });
  }
  all_parked.wait();
  verify(released == 0, "nobody passes a closed gate");
  while_parked();
  gate.set();
  fibers.join();
  verify(released == count, "everybody passes an open gate");
}

/// In milliseconds, with the stacks in their pool.
template <class Fibers, int Count = 10'000>
double warm_crowd() {
  Fibers fibers;
  return median_time(7, [&] { park_and_release(fibers, Count); }) / 1e6;
}

/// In milliseconds, with making the stacks.
double cold_crowd(int count) {
  WeftFibers fibers;
  const Clock::time_point start = Clock::now();
  park_and_release(fibers, count);
  return nanoseconds_since(start) / 1e6;
}

double resident_and_page_table_kib() {
  std::ifstream status{"/proc/self/status"};
  double sum = 0;
  for (std::string word; status >> word;) {
    if (double kib = 0; (word == "VmRSS:" || word == "VmPTE:") && status >> kib) {
      sum += kib;
    }
  }
  return sum;
}

double memory_of_a_parked_job() {
  WeftFibers fibers;
  double growth = -resident_and_page_table_kib();
  park_and_release(fibers, 100'000, [&] { growth += resident_and_page_table_kib(); });
  return growth / 100'000;
}

Sample on_weft(unsigned workers, const Sample& work) {
  return [=] { return weft::Scheduler{{.workers = workers}}.run(work); };
}

#if WEFT_BENCH_BOOST
/// With two threads, the better of Boost's two ways to share fibers counts.
std::vector<Sample> boost_set_ups(unsigned threads, const Sample& work) {
  if (threads == 1) {
    return {work};
  }
  return {[=] { return on_boost(BoostSharing::work_stealing, work); },
          [=] { return on_boost(BoostSharing::shared_work, work); }};
}
#define WEFT_BOOST_SET_UPS(...) boost_set_ups(__VA_ARGS__)
#else
#define WEFT_BOOST_SET_UPS(...) \
  {                             \
  }
#endif

std::vector<Row> wait_rows() {
  return {
      {"passing a token through events, 1 worker", "ns", on_weft(1, pass_token<WeftFibers>), "Boost.Fiber",
       WEFT_BOOST_SET_UPS(1, pass_token<BoostFibers>), Goal::times_as_fast, 4},
      {"passing a token through events, 2 workers", "ns", on_weft(2, pass_token<WeftFibers>), "Boost.Fiber",
       WEFT_BOOST_SET_UPS(2, pass_token<BoostFibers>), Goal::times_as_fast, 4},
      {"a `Mutex` among 64 jobs, 2 workers", "ns",
       on_weft(2, [] { return contend<WeftFibers>().nanoseconds_a_lock; }), "Boost.Fiber",
       WEFT_BOOST_SET_UPS(2, [] { return contend<BoostFibers>().nanoseconds_a_lock; }), Goal::times_as_fast,
       2},
      {"a `Mutex` among 64 jobs: a fair share over the least",
       "×",
       on_weft(2, [] { return contend<WeftFibers>().fair_share_over_least; }),
       "",
       {},
       Goal::at_most,
       2},
      {"parking and releasing 10,000 jobs, 1 worker", "ms", on_weft(1, warm_crowd<WeftFibers>), "Boost.Fiber",
       WEFT_BOOST_SET_UPS(1, warm_crowd<BoostFibers>), Goal::times_as_fast, 2},
      {"parking 100,000 jobs on pooled stacks",
       "ms",
       on_weft(1, warm_crowd<WeftFibers, 100'000>),
       "10,000 jobs",
       {on_weft(1, warm_crowd<WeftFibers>)},
       Goal::within_times,
       12},
      {"parking 100,000 jobs on new stacks",
       "ms",
       on_weft(1, [] { return cold_crowd(100'000); }),
       "10,000 jobs",
       {on_weft(1, [] { return cold_crowd(10'000); })},
       Goal::within_times,
       12},
      {"parking 100,000 jobs: memory for each",
       "KiB",
       on_weft(1, memory_of_a_parked_job),
       "",
       {},
       Goal::at_most,
       13},
  };
}

const Group wait_group{"jobs", wait_rows};

}  // namespace
}  // namespace bench
