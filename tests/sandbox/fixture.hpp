// What the sandbox's tests share.
#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <weft/base/check.hpp>

#include "sandbox/program.hpp"

namespace weft::test {

/// Another process has no event to offer, so this asks again and again.
template <class Condition>
bool eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{120};
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
  return true;
}

/// The JSON of a run that must have succeeded, and said nothing else.
inline nlohmann::json report_of(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(nlohmann::json::accept(outcome.out)) << outcome.out;
  return nlohmann::json::parse(outcome.out);
}

inline void expect_refusal(const Outcome& outcome, int status, const Arguments& phrases) {
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(outcome.err.starts_with("weft-sandbox: ")) << outcome.err;
  for (const std::string& phrase : phrases) {
    EXPECT_NE(outcome.err.find(phrase), std::string::npos) << "no '" << phrase << "' in: " << outcome.err;
  }
}

/// Has the Khronos layer check every call and its synchronisation. It complains on standard output, which
/// report_of() then refuses.
inline Environment with_validation(Environment environment = {}) {
  environment["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation";
  environment["VK_LAYER_ENABLES"] = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
  environment["VK_LAYER_SETTINGS_PATH"] = WEFT_LAYER_SETTINGS;
  return environment;
}

/// Runs the sandbox as programs/probe.cpp has rigged it.
inline Outcome run_probed(const std::string& scenario, Arguments arguments, Environment environment = {}) {
  environment["WEFT_PROBE"] = scenario;
  return Process{WEFT_PROBED_PROGRAM, std::move(arguments), environment}.finish();
}

/// Expects that so many frames in a row, at some time in the run, take no memory from the heap or the GPU.
inline void expect_quiet_frames(int frames, Arguments arguments, Environment environment = {}) {
  arguments.insert(arguments.end(), {"--workers", "2", "--frames", std::to_string(40 * frames)});
  environment["WEFT_PROBE_QUIET_FRAMES"] = std::to_string(frames);
  const Outcome outcome = run_probed("count allocations", std::move(arguments), std::move(environment));
  if (outcome.status == 77) {
    GTEST_SKIP() << "sanitizers bring an operator new of their own";
  }
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "probe: " + std::to_string(frames) + " frames in a row allocated nothing\n");
}

/// Public sample scenes, which are kept beside the repository and not in it.
class SampleScenes : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::is_directory(folder)) {
      GTEST_SKIP() << "there are no sample scenes in " << folder;
    }
  }

  const std::filesystem::path folder = WEFT_SAMPLE_SCENES;
};

class InOwnFolder : public testing::Test {
 protected:
  InOwnFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "weft-sandbox-XXXXXX";
    detail::check(mkdtemp(pattern.data()) != nullptr, "the test needs a temporary folder");
    folder = pattern;
  }
  ~InOwnFolder() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream{folder / name, std::ios::binary} << text;
    return folder / name;
  }

  std::filesystem::path folder;
};

}  // namespace weft::test
