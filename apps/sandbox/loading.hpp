#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include <weft/jobs.hpp>

#include "model.hpp"

namespace sandbox {

/// From a job. An error names the file.
weft::Result<Model> load_model(weft::Scheduler& scheduler, const std::filesystem::path& file);

/// A model for each file, loaded in parallel; with no files, the built-in one. An error has a line for each
/// file that failed. For the main thread.
weft::Result<std::vector<Model>> load_models(weft::Scheduler& scheduler,
                                             std::span<const std::filesystem::path> files);

}  // namespace sandbox
