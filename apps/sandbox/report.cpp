#include "report.hpp"

#include <string_view>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace sandbox {
namespace {

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace

std::string format_summary(const Report& report) {
  std::string summary = fmt::format(
      "Loaded      {} in {:.1f} ms\n"
      "Scene       {}, {}, {}\n"
      "Ran         {} on {}\n"
      "Frame time  median {:.3f} ms, p99 {:.3f} ms\n"
      "State hash  {:016x}\n",
      report.scenes.size() == 1 ? report.scenes[0] : count_of(report.scenes.size(), "scene"), report.load_ms,
      count_of(report.instances, "instance"), count_of(report.nodes, "node"),
      count_of(report.triangles, "triangle"), count_of(report.frames, "frame"),
      count_of(report.workers, "worker"), report.median_frame_ms, report.p99_frame_ms, report.state_hash);
  if (const std::optional<Report::Drawing>& drawing = report.drawing) {
    summary += fmt::format("Last frame  {} in {}, on {}\n", count_of(drawing->triangles, "triangle"),
                           count_of(drawing->draw_calls, "draw"), drawing->device);
  }
  if (report.screenshot) {
    summary += fmt::format("Picture     {}\n", *report.screenshot);
  }
  return summary;
}

std::string format_json(const Report& report) {
  nlohmann::ordered_json object{
      {"scenes", report.scenes},
      {"instances", report.instances},
      {"nodes", report.nodes},
      {"triangles", report.triangles},
      {"frames", report.frames},
      {"workers", report.workers},
      {"load_ms", report.load_ms},
      {"frame_ms", {{"median", report.median_frame_ms}, {"p99", report.p99_frame_ms}}},
      {"state_hash",
       fmt::format("{:016x}", report.state_hash)},  // many readers keep only 53 bits of a number
  };
  if (const std::optional<Report::Drawing>& drawing = report.drawing) {
    object["drawn"] = {
        {"device", drawing->device}, {"draw_calls", drawing->draw_calls}, {"triangles", drawing->triangles}};
  }
  // A file name need not be valid UTF-8, but JSON must be.
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace sandbox
