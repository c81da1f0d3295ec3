#include "harness.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>
#include <optional>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

namespace bench {

void verify(bool holds, const char* what) {
  if (!holds) {
    fmt::print(stderr, "wrong result: {}\n", what);
    std::_Exit(1);
  }
}

double percentile(std::vector<double> values, double fraction) {
  const auto chosen =
      values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), chosen, values.end());
  return *chosen;
}

std::uint64_t churn(std::uint64_t seed, int steps) {
  for (int step = 0; step < steps; ++step) {
    seed = (seed ^ seed >> 29U) * 0xbf58476d1ce4e5b9 + 1;
  }
  return seed;
}

namespace {

std::optional<double> sample_in_own_process(const Sample& sample) {
  std::array<int, 2> ends{};
  verify(pipe(ends.data()) == 0, "a pipe can be made");
  double value = 0;
  const pid_t child = fork();
  if (child == 0) {
    value = sample();
    std::_Exit(write(ends[1], &value, sizeof value) == sizeof value ? 0 : 1);
  }
  close(ends[1]);
  const bool received = read(ends[0], &value, sizeof value) == sizeof value;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return received ? std::optional{value} : std::nullopt;
}

void add_benchmark(const std::string& name, const Sample& sample) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns what it registers
  benchmark::RegisterBenchmark(name.c_str(), [&sample](benchmark::State& state) {
    while (state.KeepRunning()) {
      if (const std::optional<double> value = sample_in_own_process(sample)) {
        state.counters["value"] = *value;
      } else {
        state.SkipWithError("the sample failed");
      }
    }
  })->Iterations(1);
}

std::string other_key(const Row& row, std::size_t index) {
  return fmt::format("{} | other {}", row.work, index);
}

/// Keeps the median of each benchmark's samples.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) {
        continue;
      }
      if (const auto value = run.counters.find("value"); value != run.counters.end()) {
        samples_[run.run_name.function_name].push_back(value->second);
      } else {
        fmt::print(stderr, "failed: {}\n", run.run_name.function_name);
        failed_ = true;
      }
    }
  }

  std::optional<double> median(const std::string& name) const {
    const auto found = samples_.find(name);
    return found != samples_.end() ? std::optional{percentile(found->second, 0.5)} : std::nullopt;
  }

  bool failed() const { return failed_; }

 private:
  std::map<std::string, std::vector<double>> samples_;
  bool failed_ = false;
};

std::string amount(double value, const std::string& unit) {
  return fmt::format("{:.{}f} {}", value, value < 10 ? 2 : static_cast<int>(value < 100), unit);
}

/// The last two cells of a row.
std::string verdict(const Row& row, double weft, double other) {
  const auto cells = [](const std::string& result, const std::string& target, bool met) {
    return fmt::format("{} | {}{}", result, target, met ? "" : " (missed)");
  };
  switch (row.goal) {
    case Goal::times_as_fast:
      return cells(fmt::format("{:.2f}× as fast", other / weft), fmt::format("{}×", row.bound),
                   other / weft >= row.bound);
    case Goal::within_times:
      return cells(fmt::format("{:.2f}× as much", weft / other), fmt::format("at most {}×", row.bound),
                   weft / other <= row.bound);
    case Goal::within_plus:
      return cells(fmt::format("{:+.0f} {}", weft - other, row.unit),
                   fmt::format("at most +{} {}", row.bound, row.unit), weft - other <= row.bound);
    case Goal::at_most:
      break;
  }
  return cells("", fmt::format("at most {} {}", row.bound, row.unit), weft <= row.bound);
}

void print_row(const Row& row, const Collector& results) {
  const std::optional<double> weft = results.median(row.work);
  if (!weft) {
    return;  // filtered out
  }
  constexpr double absent = std::numeric_limits<double>::infinity();
  double other = absent;
  for (std::size_t index = 0; index < row.others.size(); ++index) {
    other = std::min(other, results.median(other_key(row, index)).value_or(absent));
  }
  fmt::print("| {} | {} | ", row.work, amount(*weft, row.unit));
  if (row.goal == Goal::at_most) {
    fmt::print("| {} |\n", verdict(row, *weft, 0));
  } else if (other == absent) {
    fmt::print("{} {} | | |\n", row.other_name, row.others.empty() ? "is not installed" : "was not run");
  } else {
    fmt::print("{}: {} | {} |\n", row.other_name, amount(other, row.unit), verdict(row, *weft, other));
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  // Defaults go first, so that the caller's own flags override them.
  std::array<std::string, 2> defaults{"--benchmark_repetitions=9",
                                      "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0], defaults[0].data(), defaults[1].data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) {
    return 2;
  }

  std::vector<bench::Row> rows;
  for (const auto group :
       {bench::switch_rows, bench::spawn_rows, bench::loop_rows, bench::wait_rows, bench::load_rows}) {
    const std::vector<bench::Row> more = group();
    rows.insert(rows.end(), more.begin(), more.end());
  }
  for (const bench::Row& row : rows) {
    bench::add_benchmark(row.work, row.weft);
    for (std::size_t index = 0; index < row.others.size(); ++index) {
      bench::add_benchmark(bench::other_key(row, index), row.others[index]);
    }
  }

  bench::Collector results;
  benchmark::RunSpecifiedBenchmarks(&results);
  fmt::print("| work | Weft | compared with | result | target |\n|---|---|---|---|---|\n");
  for (const bench::Row& row : rows) {
    bench::print_row(row, results);
  }
  return results.failed() ? 1 : 0;
}
