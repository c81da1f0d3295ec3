#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/scene/animation.hpp>
#include <weft/scene/transform.hpp>

namespace weft {

namespace detail {
struct Timeline;
}  // namespace detail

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

 private:
  CompiledClip() noexcept;

  std::vector<detail::Timeline> timelines_;
  std::vector<std::uint32_t> targets_;  // ascending, each once
  float duration_ = 0;
};

}  // namespace weft
