#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "renderer/handle.hpp"
#include "view/camera.hpp"

struct GLFWwindow;

namespace sandbox {

/// What the user has asked for so far.
struct Controls {
  /// Of what can be drawn to, in pixels.
  Size size;
  bool minimised = false;
  Orbit orbit;
  unsigned pipeline_depth = 3;
  bool shows_overlay = true;
  bool wants_to_quit = false;
  /// Whoever loads these clears the list.
  std::vector<std::filesystem::path> dropped;
};

using Surface = Handle<VkSurfaceKHR, vkDestroySurfaceKHR, VkInstance>;

/// The program's one window. It is the main thread's alone.
class Window {
 public:
  explicit Window(Size size);

  /// Those that an instance needs to make a surface.
  static std::span<const char* const> vulkan_extensions();
  Surface make_surface(VkInstance instance) const;

  /// Pixels for each unit of a screen with the usual density.
  float scale() const noexcept;

  /// Brings controls() up to date.
  void poll() noexcept;
  Controls& controls() noexcept { return controls_; }

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };
  struct Destroy {
    void operator()(GLFWwindow* window) const noexcept;
  };

  static Window& of(GLFWwindow* window) noexcept;
  void listen() noexcept;
  void on_key(int key) noexcept;
  void on_pointer(glm::vec2 position) noexcept;

  Library library_;
  Controls controls_;
  std::optional<glm::vec2> pointer_;
  std::unique_ptr<GLFWwindow, Destroy> window_;
};

}  // namespace sandbox
