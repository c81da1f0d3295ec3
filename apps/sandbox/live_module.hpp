#pragma once

#include <filesystem>
#include <set>
#include <string>

#include <weft/reload/module_host.hpp>

namespace sandbox {

/// What `--module` adds to a run. It says what happens on standard error, and once the first build has
/// loaded, nothing that it reports ends the run.
class LiveModule {
 public:
  /// Throws if the file does not load.
  LiveModule(weft::World& world, weft::Scheduler& scheduler, const std::filesystem::path& file);

  /// Switches to a new build if there is one, and runs the module's systems. It needs the world to itself.
  void step();

 private:
  weft::ModuleOptions options();
  void reload_if_changed();

  std::string name_;
  std::set<std::string> dropped_;  // by the reload that is under way
  std::string complaint_;          // the last of the running build, which is not repeated every frame
  weft::ModuleHost host_;
};

}  // namespace sandbox
