#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/scene/animation.hpp>
#include <weft/scene/transform.hpp>

namespace weft {

namespace detail {
struct Target;
struct Timeline;
}  // namespace detail

/// Where a clip's keys were last found, which spares the search when time has moved only a little.
/// They are hints: whatever they hold, the poses come out the same.
struct KeyCursors {
  std::array<std::uint32_t, 8> keys{};

  friend bool operator==(const KeyCursors&, const KeyCursors&) = default;
};

/// An AnimationClip that has been checked and laid out for playing. It holds no playback state, so any
/// number of jobs may play one at once, each on its own nodes.
class CompiledClip {
 public:
  /// Fails, naming the channel, when one breaks a rule of AnimationChannel or repeats another's target.
  static Result<CompiledClip> compile(const AnimationClip& clip);

  CompiledClip(CompiledClip&&) noexcept;
  CompiledClip& operator=(CompiledClip&&) noexcept;
  ~CompiledClip();

  /// The time of the last key, in seconds; 0 when there is none later than that.
  float duration() const noexcept { return duration_; }

  /// Sets what the clip drives to its value at `time`, and leaves the rest of each pose alone.
  /// Each channel holds its first key before it starts and its last after it ends, and rotations come out
  /// with unit length. `nodes` must have a handle at every index that a channel names.
  void apply(float time, std::span<Transform> nodes) const noexcept;
  void apply(float time, std::span<Transform> nodes, KeyCursors& cursors) const noexcept;

 private:
  friend class Animator;
  friend struct detail::SceneAccess;

  CompiledClip() noexcept;

  /// Moves what the clip drives toward its value at `time`, by `weight` of the way.
  void blend(float time, float weight, std::span<Transform> nodes, KeyCursors& cursors) const noexcept;
  void prepare(float time, std::span<Transform> nodes) const noexcept;

  std::vector<detail::Timeline> timelines_;  // those with the most keys first, since they get the cursors
  std::vector<detail::Target> targets_;      // by ascending node, each once
  float duration_ = 0;
};

}  // namespace weft
