#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <weft/frame.hpp>

#include "game.hpp"
#include "renderer/renderer.hpp"
#include "renderer/scenery.hpp"
#include "window/drops.hpp"
#include "window/overlay.hpp"
#include "window/window.hpp"

namespace sandbox {

/// All that `--renderer vulkan` adds to a run: the device, the window if there is one, and their part in each
/// stage of a frame. It outlives the game, which may hold copies of the models that were dropped on it.
class Viewer {
 public:
  /// Main thread.
  Viewer(weft::Scheduler& scheduler, bool windowed);

  /// Uploads the models in parallel, and has the camera show `copies` of each. From a job, before the frames.
  void show(std::span<const Model> models, std::size_t copies, Tally& uploaded);

  weft::GpuTimeline& timeline() const noexcept { return *gpu_.timeline; }
  weft::FrameOptions frame_options();

  /// The stages that draw `game`, around `simulate`, whose `begin` and `game` advance it.
  weft::FrameStages stages(const weft::FrameStages& simulate, Game& game, weft::FramePipeline& pipeline);

  // After the frames.
  Report::Drawing drawing() const;
  weft::Result<void> write_screenshot(const std::filesystem::path& file) const;

 private:
  /// What the stages of one frame hand on.
  struct Slot {
    Size size;
    Orbit orbit;
    OverlayDraws overlay;
    Sight sight;
    std::optional<DrawCounts> counts;
  };

  void begin(const weft::Frame& frame);
  void admit_dropped(Game& game);
  void retire(const weft::Frame& frame);

  std::unique_ptr<Window> window_;
  VulkanInstance instance_;
  Surface surface_;
  Gpu gpu_;
  weft::CpuPages pages_;
  std::unique_ptr<Swapchain> swapchain_;
  std::unique_ptr<Overlay> overlay_;
  Renderer renderer_;
  std::vector<std::unique_ptr<const Model>> dropped_;
  Scenery scenery_;
  Drops drops_;

  std::array<Slot, weft::frame_slots> slots_;
  /// Of the last frame that the GPU has finished.
  DrawCounts counts_;
};

}  // namespace sandbox
