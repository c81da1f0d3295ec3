#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include <weft/base/atomic.hpp>

#include "base/address_range.hpp"
#include "jobs/job.hpp"

namespace weft::detail {

/// A shared library that may be unloaded.
struct ImageEntry {
  /// Which of its jobs are to stop.
  struct Stops {
    bool all = false;
    std::map<const Job*, Job::State> generations;  ///< Single jobs, by their records.
  };

  /// Whether the job that a record describes, or last described, was started by the library's code. A job
  /// that only borrows a name from it counts too.
  bool owns(const Job& job) const noexcept {
    return range.contains(job.type.load(relaxed)) || range.contains(job.name.load(relaxed));
  }

  AddressRange range;
  Stops stops;  ///< Guarded by the list's lock.
};

/// The libraries of the process that may be unloaded. Any thread may call it, and no path that every job
/// takes does.
class ImageList {
 public:
  void add(std::shared_ptr<ImageEntry> image);
  void remove(const ImageEntry& image) noexcept;

  /// Whether any of them owns the job.
  bool owns(const Job& job) noexcept;

  void set_stops(ImageEntry& image, ImageEntry::Stops stops) noexcept;
  bool must_stop(const Job& job) noexcept;

  /// For something that may point into any of them. One that is pinned as it is vacated stays loaded.
  std::vector<std::shared_ptr<const ImageEntry>> pin_all();

  /// `text` itself; or, if that lies in one of the libraries, a copy that lasts as long as the process.
  const char* lasting(const char* text);

 private:
  /// Adding an image is ordered before its jobs by their start.
  bool empty() const noexcept { return empty_.load(relaxed); }

  std::mutex mutex_;
  std::vector<std::shared_ptr<ImageEntry>> images_;
  std::set<std::string> texts_;
  Atomic<bool> empty_{true};
};

}  // namespace weft::detail
