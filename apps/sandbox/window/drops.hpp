#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <weft/jobs.hpp>

#include "renderer/gpu_model.hpp"

namespace sandbox {

/// A file that has been read and uploaded.
struct Arrival {
  std::unique_ptr<const Model> model;
  std::unique_ptr<GpuModel> gpu_model;
};

/// Loads dropped files as background jobs. For the `begin` and `game` stages, which never overlap.
/// The destructor waits for the jobs.
class Drops {
 public:
  Drops(weft::Scheduler& scheduler, Gpu& gpu) noexcept : scheduler_{scheduler}, gpu_{gpu} {}

  void start_loading(std::filesystem::path file);

  /// Those that have finished since the last call. It never waits, and complains of those that failed.
  std::vector<Arrival> take_finished();

  /// Tells the user why a file is not shown, on standard error and through complaint().
  void complain(std::string message);

  std::size_t loading() const noexcept { return loads_.size(); }
  const std::string& complaint() const noexcept { return complaint_; }

 private:
  weft::Scheduler& scheduler_;
  Gpu& gpu_;
  std::vector<weft::Async<weft::Result<Arrival>>> loads_;
  std::string complaint_;
};

}  // namespace sandbox
