#include <weft/level/scene_shapes.hpp>

#include <cmath>

#include "scene/scene_access.hpp"

namespace weft {

detail::SavedAnimator SavedAs<Animator>::save(const Animator& animator) noexcept {
  const auto [current, previous, weight, fade_seconds, leftovers] = detail::SceneAccess::state(animator);
  const bool fades = weight < 1;
  return {current, fades ? previous : Playback{}, weight, fades ? fade_seconds : 0, leftovers != 0};
}

Result<Animator> SavedAs<Animator>::load(const detail::SavedAnimator& saved) {
  for (const Playback& playback : {saved.playback, saved.fading_out}) {
    if (!std::isfinite(playback.time) || !std::isfinite(playback.speed)) {
      return Error{"an Animator's time or speed is not finite"};
    }
    if (playback.looping != Looping::repeat && playback.looping != Looping::hold) {
      return Error{"an Animator's looping is neither repeat nor hold"};
    }
  }
  if (std::isnan(saved.weight) || saved.weight < 0 || saved.weight > 1) {
    return Error{"an Animator's weight is not between 0 and 1"};
  }
  if (!std::isfinite(saved.fade_seconds) || (saved.weight < 1 && saved.fade_seconds <= 0)) {
    return Error{"an Animator's fade does not take a finite time above 0"};
  }
  Animator animator;
  detail::SceneAccess::state(animator) = std::tuple{saved.playback, saved.fading_out, saved.weight,
                                                    saved.fade_seconds, saved.has_leftovers ? 1U : 0U};
  return animator;
}

}  // namespace weft
