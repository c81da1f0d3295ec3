// How the whole sandbox grows with its crowd. Each sample runs the real program.
#ifdef WEFT_BENCH_SANDBOX

#include <sys/resource.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "harness.hpp"

namespace bench {
namespace {

constexpr int sandbox_frames = 120;

double json_number(const std::string& report, std::string_view key) {
  const std::string label = fmt::format("\"{}\":", key);
  const std::size_t at = report.find(label);
  verify(at != std::string::npos, "the sandbox reports every figure");
  return std::strtod(&report[at + label.size()], nullptr);
}

/// Returns its JSON.
std::string run_sandbox(int instances) {
  setenv("WEFT_SANDBOX", WEFT_BENCH_SANDBOX, 1);  // so that the path needs no quoting
  const std::string command =
      fmt::format("exec \"$WEFT_SANDBOX\" --instances {} --frames {} --workers 2 --renderer none --json",
                  instances, sandbox_frames);
  std::FILE* output = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  verify(output != nullptr, "the sandbox starts");
  std::array<char, 4096> buffer{};
  std::string report{buffer.data(), std::fread(buffer.data(), 1, buffer.size(), output)};
  verify(pclose(output) == 0, "the sandbox succeeds");
  verify(json_number(report, "instances") == instances && json_number(report, "frames") == sandbox_frames,
         "the sandbox runs every instance and frame");
  return report;
}

double sandbox_frame_ms(int instances) { return json_number(run_sandbox(instances), "median"); }

/// A sample is a process of its own, so the sandbox is its only child.
double sandbox_peak_mebibytes(int instances) {
  run_sandbox(instances);
  rusage usage{};
  verify(getrusage(RUSAGE_CHILDREN, &usage) == 0, "the sandbox's memory can be read");
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

Row tenfold_crowd(const char* work, const char* unit, double (*measure)(int)) {
  return {work,
          unit,
          [measure] { return measure(10'000); },
          "1,000 instances",
          {[measure] { return measure(1000); }},
          Goal::within_times,
          11};
}

std::vector<Row> sandbox_rows() {
  return {tenfold_crowd("a frame of 10,000 instances", "ms", sandbox_frame_ms),
          tenfold_crowd("peak memory of 10,000 instances", "MiB", sandbox_peak_mebibytes)};
}

const Group sandbox_group{"sandbox", sandbox_rows};

}  // namespace
}  // namespace bench

#endif
