// Reflection for the scene's plain values, so that they can be components or fields of components.
#pragma once

#include <weft/base/result.hpp>
#include <weft/scene/animator.hpp>
#include <weft/scene/pose.hpp>
#include <weft/snapshot/reflect.hpp>

namespace weft {

WEFT_REFLECT(Pose, position, rotation, scale);
WEFT_REFLECT(Playback, clip, time, speed, looping);

namespace detail {

/// All of an Animator that can affect a pose. That leaves out its key cursors, and a fade that is over.
struct SavedAnimator {
  Playback playback;
  Playback fading_out;
  float weight = 1;
  float fade_seconds = 0;
  bool has_leftovers = true;
};

WEFT_REFLECT(SavedAnimator, playback, fading_out, weight, fade_seconds, has_leftovers);

}  // namespace detail

template <>
struct SavedAs<Animator> {
  static detail::SavedAnimator save(const Animator& animator) noexcept;
  /// Refuses numbers that no Animator may have.
  static Result<Animator> load(const detail::SavedAnimator& saved);
};

WEFT_REFLECT(Animator);

}  // namespace weft
