// How a stop request reaches sub-jobs, at no cost to jobs that never ask.
//
// Every job that an Async owns is a *scope*, and every job points at the nearest scope above it. A
// std::stop_source allocates, so a scope gets one, in a StopNode, only when a job below it asks for its token
// or when it is stopped.
//
// A job may outlive its scope's job, so it *holds* that record. Most holds are taken and dropped by the
// scope's own job, which counts them in its JobContext; the others go to Job::holds. When the job ends, the
// two counts are added. If the sum is not zero, the record stays until the last hold, the Async's own
// included, is dropped.
#pragma once

#include <mutex>
#include <stop_token>
#include <vector>

#include <weft/jobs/detail/list.hpp>

#include "jobs/image_list.hpp"
#include "jobs/job.hpp"
#include "jobs/job_pool.hpp"

namespace weft::detail {

struct StopNode {
  std::stop_source source;
  // Guarded by the tree's lock:
  bool stopped = false;  ///< True a moment before `source` says so.
  StopNode* parent = nullptr;
  StopNode* prev = nullptr;
  StopNode* next = nullptr;
  List<StopNode> children;
};

class StopTree {
 public:
  explicit StopTree(ImageList& images) noexcept : images_{images} {}

  /// The node of `scope`, which is made if need be. `root` is that of the scope's scheduler.
  StopNode& node_of(Job& scope, StopNode& root) noexcept;

  /// Stops all below. Stop callbacks run on the caller, with no lock held.
  void request_stop(Job& scope) noexcept;
  void request_stop(StopNode& node) noexcept;

  /// Stops the nodes of the jobs that ImageList::must_stop() names. Those made later begin stopped.
  void stop_jobs_of_images(JobPool& jobs) noexcept;

  /// Takes a node out; its children move up.
  void remove(StopNode& node) noexcept;

  /// Leads the chain above `job` past a scope that nobody can stop any more, and returns that scope, on which
  /// the caller now has a hold; or null. Without this, jobs that each start the next would keep all their
  /// forebears.
  Job* bypass_released_scope(Job& job) noexcept;

 private:
  StopNode& make_nodes(Job& scope, StopNode* root) noexcept;
  static void stop_below(std::vector<StopNode*> pending, std::unique_lock<std::mutex> lock) noexcept;

  ImageList& images_;
  std::mutex mutex_;
};

}  // namespace weft::detail
