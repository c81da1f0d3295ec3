#pragma once

#include <cstdint>

#include <weft/scene/compiled_clip.hpp>
#include <weft/scene/prefab.hpp>

namespace weft {

/// What happens at the end of a clip, or at its start when it plays backward.
enum class Looping : std::uint32_t {  // NOLINT(performance-enum-size): it leaves a Playback with no padding
  repeat,
  hold,
};

/// One clip being played.
struct Playback {
  /// An index into Prefab::clips().
  std::uint32_t clip = 0;
  /// In the clip's seconds.
  float time = 0;
  /// The clip's seconds for each real one. Negative plays backward.
  float speed = 1;
  Looping looping = Looping::repeat;

  friend bool operator==(const Playback&, const Playback&) = default;
};

/// Plays the clips of a Prefab on an instance: one, or two while it fades from one to the next.
///
/// It holds only numbers, with no padding, so its bytes may be copied, hashed and saved. A new one is at the
/// start of clip 0. Times and speeds must be finite.
class Animator {
 public:
  /// Cuts to `next`.
  void play(const Playback& next) noexcept;
  /// Fades to `next` over `seconds`, while both clips run on. A fade that is under way ends at once, at the
  /// clip that has more weight.
  void cross_fade(const Playback& next, float seconds) noexcept;

  /// The clip that is playing or fading in.
  const Playback& playback() const noexcept { return current_.playback; }
  void set_speed(float speed) noexcept { current_.playback.speed = speed; }
  /// Its share of the pose: it rises from 0 to 1 during a fade.
  float weight() const noexcept { return weight_; }

  /// Lets `seconds` pass, which may not be negative. It touches no node, so it is cheap for what is unseen.
  void advance(const Prefab& prefab, float seconds) noexcept;

  /// Sets the poses of `instance`. A position, rotation or scale that only other clips of its prefab drive
  /// goes back to rest, and one that no clip drives is left alone.
  void apply(PrefabInstance& instance) noexcept;

  friend bool operator==(const Animator&, const Animator&) = default;

 private:
  friend struct detail::SceneAccess;

  struct Layer {
    Playback playback;
    KeyCursors cursors;

    friend bool operator==(const Layer&, const Layer&) = default;
  };

  Layer current_;
  Layer previous_;
  float weight_ = 1;
  float fade_seconds_ = 0;
  /// 1 while the nodes may hold values from a clip that no longer plays.
  std::uint32_t leftovers_ = 1;
};

}  // namespace weft
