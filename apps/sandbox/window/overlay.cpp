#include "window/overlay.hpp"

#include <cmath>
#include <cstddef>

#include <imgui.h>

namespace sandbox {
namespace {

static_assert(sizeof(ImDrawVert) == sizeof(OverlayVertex) &&
              offsetof(ImDrawVert, uv) == offsetof(OverlayVertex, texcoord) &&
              offsetof(ImDrawVert, col) == offsetof(OverlayVertex, color) && sizeof(ImDrawIdx) == 2);

/// In heights of the font.
constexpr float panel_width = 22;

template <class T>
std::span<const T> span_of(const ImVector<T>& items) {
  return {items.begin(), items.end()};
}

void show_frame(const Gauges& gauges, const Controls& controls, const DrawCounts& counts) {
  ImGui::Text("Frame %.1f ms, %u in flight", gauges.frame_ms(), controls.pipeline_depth);
  ImGui::Text("%llu draws, %llu triangles", static_cast<unsigned long long>(counts.draw_calls),
              static_cast<unsigned long long>(counts.triangles));
}

void show_workers(std::span<const float> loads) {
  float busy = 0;
  for (const float load : loads) {
    busy += load;
  }
  ImGui::Text("Workers: %.1f of %zu busy", static_cast<double>(busy), loads.size());
  ImGui::PlotHistogram("##loads", loads.data(), static_cast<int>(loads.size()), 0, nullptr, 0, 1,
                       {ImGui::GetContentRegionAvail().x, 2 * ImGui::GetFontSize()});
}

void show_pool(const Gauges::Pool& pool) {
  ImGui::Text("%s: %zu of %zu MiB", pool.name, pool.usage.used >> 20U, pool.usage.reserved >> 20U);
  if (pool.usage.overflow != 0) {
    ImGui::Text("  %zu MiB over the budget", pool.usage.overflow >> 20U);
  }
  for (const auto& [tag, used] : pool.tags) {
    ImGui::Text("  %-8.*s x%-4llu %5zu MiB", static_cast<int>(tag.name.size()), tag.name.data(),
                static_cast<unsigned long long>(tag.number), used >> 20U);
  }
}

void show_panel(const Gauges& gauges, const Controls& controls, const Overlay::Status& status) {
  const float unit = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({unit, unit});
  ImGui::SetNextWindowSize({panel_width * unit, 0});
  ImGui::Begin("figures", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
  show_frame(gauges, controls, status.counts);
  show_workers(gauges.loads());
  for (const Gauges::Pool& pool : gauges.pools()) {
    show_pool(pool);
  }
  ImGui::Separator();
  ImGui::TextWrapped(
      "Drag to orbit, scroll to zoom, drop glTF files here. 1 to 3: frames in flight. Tab: hide this.");
  if (status.files_loading != 0) {
    ImGui::Text("Files loading: %zu", status.files_loading);
  }
  if (!status.complaint.empty()) {
    ImGui::TextWrapped("%.*s", static_cast<int>(status.complaint.size()), status.complaint.data());
  }
  ImGui::End();
}

VkRect2D clip_of(const ImDrawCmd& command, Size size) {
  const glm::vec2 limit{size.width, size.height};
  const glm::vec2 from = glm::clamp({command.ClipRect.x, command.ClipRect.y}, {0, 0}, limit);
  const glm::uvec2 extent{glm::clamp({command.ClipRect.z, command.ClipRect.w}, from, limit) - from};
  return {{static_cast<std::int32_t>(from.x), static_cast<std::int32_t>(from.y)}, {extent.x, extent.y}};
}

}  // namespace

void Overlay::Destroy::operator()(ImGuiContext* context) const noexcept { ImGui::DestroyContext(context); }

Overlay::Overlay(Gpu& gpu, weft::CpuPages& pages, const weft::Scheduler& scheduler, float scale)
    : gpu_{gpu},
      pages_{pages},
      gauges_{scheduler,
              {{"CPU pages", &pages},
               {"Host-visible pages", gpu.host_pages.get()},
               {"Device pages", &gpu.device_pages}}},
      context_{ImGui::CreateContext()},
      tag_{gpu.device_pages, gpu.new_tag("overlay")},
      font_{upload_font(scale)},
      sets_{gpu, 1},
      font_set_{sets_.add(font_, {.mipmap = weft::gltf::MipmapFilter::none})},
      pipeline_{gpu.pipelines.overlay()} {
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetStyle().ScaleAllSizes(scale);
}

GpuImage Overlay::upload_font(float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig font;
  font.SizePixels = std::round(13 * scale);
  font.OversampleH = 1;
  font.PixelSnapH = true;
  atlas.AddFontDefault(&font);
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsRGBA32(&pixels, &width, &height);

  const Size size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  Upload upload{gpu_};
  GpuImage image = upload.make_texture(
      *tag_, size, std::as_bytes(std::span{pixels, std::size_t{size.width} * size.height * 4}));
  upload.finish();
  return image;
}

OverlayDraws Overlay::lay_out(const Controls& controls, const Status& status, weft::MemoryTag tag) {
  gauges_.tick();
  if (!controls.shows_overlay) {
    return {};
  }
  ImGui::GetIO().DisplaySize = {static_cast<float>(controls.size.width),
                                static_cast<float>(controls.size.height)};
  ImGui::NewFrame();
  show_panel(gauges_, controls, status);
  ImGui::Render();
  return copy_draws(controls.size, tag);
}

OverlayDraws Overlay::copy_draws(Size size, weft::MemoryTag tag) const {
  const ImDrawData& data = *ImGui::GetDrawData();
  if (data.CmdListsCount == 0) {
    return {};  // ImGui measures a new panel for a frame before it shows it
  }
  const ImDrawList& panel = *data.CmdLists[0];
  const std::span<const ImDrawCmd> commands = span_of(panel.CmdBuffer);
  const std::span<OverlayDraw> draws =
      require(weft::PageCursor{pages_, tag}.create_array<OverlayDraw>(commands.size()));
  for (std::size_t index = 0; index < draws.size(); ++index) {
    const ImDrawCmd& command = commands[index];
    draws[index] = {clip_of(command, size), command.IdxOffset, command.ElemCount,
                    static_cast<std::int32_t>(command.VtxOffset)};
  }
  weft::vulkan::HostCursor cursor{*gpu_.host_pages, tag};
  return {.texture = font_set_,
          .pipeline = pipeline_,
          .vertices = require(cursor.copy(std::as_bytes(span_of(panel.VtxBuffer)))),
          .indices = require(cursor.copy(std::as_bytes(span_of(panel.IdxBuffer)))),
          .draws = draws};
}

}  // namespace sandbox
