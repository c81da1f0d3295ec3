// A fade is worked out in the nodes themselves: the old clip is applied, and then every part that either clip
// drives moves toward the new clip's value, or toward rest where that has none.
#include <weft/scene/animator.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "scene/blend.hpp"
#include "scene/timeline.hpp"

namespace weft {
namespace {

static_assert(std::is_trivially_copyable_v<Animator> &&
                  sizeof(Animator) == 2 * (4 * sizeof(float) + sizeof(KeyCursors)) + 3 * sizeof(float),
              "an Animator is hashed and saved as bytes");

const CompiledClip& clip_of(const Playback& playback, const Prefab& prefab) noexcept {
  const std::span<const CompiledClip> clips = prefab.clips();
  detail::check(playback.clip < clips.size(), "an Animator plays a clip that its prefab has");
  return clips[playback.clip];
}

void run(Playback& playback, const Prefab& prefab, float seconds) noexcept {
  const float duration = clip_of(playback, prefab).duration();
  float time = playback.time + playback.speed * seconds;
  detail::check(std::isfinite(time), "an animation's time and speed are finite");
  if (playback.looping == Looping::repeat && duration > 0 && (time < 0 || time >= duration)) {
    time = std::fmod(time, duration);  // exact, so the same on every platform
    time += time < 0 ? duration : 0;
  }
  playback.time = std::clamp(time, 0.0f, duration);
}

/// Moves the parts that are among `targets` and not among `except` toward rest, by `weight` of the way.
void relax(std::span<const detail::Target> targets, std::span<const detail::Target> except, float weight,
           PrefabInstance& instance) noexcept {
  const std::span<const Pose> rest = instance.prefab().rest_poses();
  auto other = except.begin();
  for (const detail::Target& target : targets) {
    while (other != except.end() && other->node < target.node) {
      ++other;
    }
    const unsigned paths =
        target.paths & ~(other != except.end() && other->node == target.node ? other->paths : 0);
    Transform& node = instance.nodes()[target.node];
    if ((paths & detail::bit_of(AnimationPath::position)) != 0) {
      node.set_position(detail::blend(node.position(), rest[target.node].position, weight));
    }
    if ((paths & detail::bit_of(AnimationPath::rotation)) != 0) {
      node.set_rotation(detail::blend(node.rotation(), rest[target.node].rotation, weight));
    }
    if ((paths & detail::bit_of(AnimationPath::scale)) != 0) {
      node.set_scale(detail::blend(node.scale(), rest[target.node].scale, weight));
    }
  }
}

}  // namespace

void Animator::play(const Playback& next) noexcept { cross_fade(next, 0); }

void Animator::cross_fade(const Playback& next, float seconds) noexcept {
  detail::check(seconds >= 0 && std::isfinite(seconds),
                "a cross-fade takes a finite time that is not negative");
  if (weight_ >= 0.5f) {
    previous_ = current_;
  }
  current_ = {next, {}};
  weight_ = seconds > 0 ? 0 : 1;
  fade_seconds_ = seconds;
  leftovers_ = 1;
}

void Animator::advance(const Prefab& prefab, float seconds) noexcept {
  detail::check(seconds >= 0, "an Animator advances by a time that is not negative");
  run(current_.playback, prefab, seconds);
  if (weight_ < 1) {
    run(previous_.playback, prefab, seconds);
    weight_ = std::min(1.0f, weight_ + seconds / fade_seconds_);
    leftovers_ |= weight_ == 1 ? 1U : 0U;
  }
}

void Animator::apply(PrefabInstance& instance) noexcept {
  const Prefab& prefab = instance.prefab();
  const std::span<Transform> nodes = instance.nodes();
  detail::check(nodes.size() == prefab.rest_poses().size(),
                "an Animator needs an instance that has its nodes");
  const CompiledClip& clip = clip_of(current_.playback, prefab);
  if (std::exchange(leftovers_, 0) != 0) {
    for (const CompiledClip& other : prefab.clips()) {
      relax(other.targets_, clip.targets_, 1, instance);
    }
  }
  if (weight_ == 1) {
    clip.apply(current_.playback.time, nodes, current_.cursors);
    return;
  }
  const CompiledClip& old_clip = clip_of(previous_.playback, prefab);
  relax(clip.targets_, old_clip.targets_, 1, instance);
  old_clip.apply(previous_.playback.time, nodes, previous_.cursors);
  relax(old_clip.targets_, clip.targets_, weight_, instance);
  clip.blend(current_.playback.time, weight_, nodes, current_.cursors);
}

}  // namespace weft
