#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include <weft/jobs/async.hpp>
#include <weft/reload/module.hpp>

#include "reload/build.hpp"

namespace weft::detail {

/// Where a module runs.
struct ModuleSite {
  std::vector<World*> worlds;  ///< The first is the one that the module is given.
  Level* level;
  Scheduler& scheduler;
};

/// Starts and stops the code of one build. No code of the module that may wait runs on the caller's stack:
/// the hooks are jobs, so that the caller can give up on one.
class ModuleRunner {
 public:
  ModuleRunner(const ModuleSite& site, std::unique_ptr<ModuleBuild> build) noexcept;
  ModuleRunner(const ModuleRunner&) = delete;
  ModuleRunner& operator=(const ModuleRunner&) = delete;

  /// It must have stopped, or never started.
  ~ModuleRunner();

  /// Runs the load hook, and waits for it within the limit. After that it stops the module's jobs.
  void start(std::chrono::milliseconds limit);

  /// Ends the module's jobs, removes its systems and handlers, and runs its unload hooks.
  /// After a failure the module is half stopped, and only start() or another stop() may follow.
  Result<void> stop(std::chrono::milliseconds limit);

  Result<void> update();

  ModuleBuild& build() noexcept { return *build_; }

 private:
  struct Life;

  void forget_module_code();
  void finish_hook(Async<void>& hook, TimePoint deadline);
  Result<void> wait_until_idle(TimePoint deadline);

  const ModuleSite& site_;
  std::unique_ptr<ModuleBuild> build_;

  /// The last is the one that runs. Others are there if jobs that may use them would not end.
  std::vector<std::unique_ptr<Life>> lives_;
  /// Systems and handlers that were removed. One may own an Async, so they are destroyed with the hooks.
  std::vector<std::shared_ptr<void>> remains_;

  // Empty unless they have outlasted a deadline.
  Async<void> load_hook_;
  Async<void> unload_hook_;
};

}  // namespace weft::detail
