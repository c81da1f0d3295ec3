// Getting the job system out of a shared library, so that it can be unloaded.
//
// Nothing is counted as jobs come and go. A record's JobType lies in the image whose code started the job, so
// a search of the pool finds that image's jobs however they were started. Other jobs that have called into it
// are found by their backtraces. Both searches are exact while the workers are paused.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/jobs/scheduler.hpp>

#include "base/address_range.hpp"
#include "base/os.hpp"

namespace weft::detail {

struct ImageEntry;

/// A job that keeps an image from being unloaded.
struct Straggler {
  std::string name;
  std::string waits_for;  ///< Empty if it is not known to wait.
};

struct Stragglers {
  /// False if these only kept a worker from pausing, so that it could not be seen where they are.
  bool inside = true;
  std::vector<Straggler> jobs;
};

/// The jobs of one library. It is made before the first of them, and one job or thread at a time uses it.
class ImageJobs {
 public:
  ImageJobs(Scheduler& scheduler, AddressRange image);
  ImageJobs(const ImageJobs&) = delete;
  ImageJobs& operator=(const ImageJobs&) = delete;
  ~ImageJobs();

  /// Asks all of them, and their sub-jobs, to stop. That goes for new ones too, until allow_new_jobs().
  void request_stop();
  void allow_new_jobs();

  /// Waits until none of them is left and no stack of the scheduler is inside the library, and then returns
  /// nothing. At the deadline it returns those that remain. On a plain thread it serves run_on_main().
  std::optional<Stragglers> wait_until_vacant(TimePoint deadline);

  /// After that: whether a result that waits to be collected still needs the library.
  bool has_uncollected_results() const noexcept;

  /// After that: whether an exception that may be the library's was waiting to be collected. Once it is
  /// rethrown nothing tells when it ends, so the library must then stay for good.
  bool may_be_thrown() const noexcept { return may_be_thrown_; }

 private:
  Stragglers own_jobs() const;
  std::optional<Stragglers> search_paused(TimePoint deadline);
  void clean_records() const noexcept;

  Scheduler& scheduler_;
  std::shared_ptr<ImageEntry> image_;
  bool may_be_thrown_ = false;
};

}  // namespace weft::detail
