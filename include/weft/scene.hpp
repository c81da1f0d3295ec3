// A transform hierarchy that many jobs edit at once, and keyframe animation.
#pragma once

#include <weft/scene/animation.hpp>
#include <weft/scene/animator.hpp>
#include <weft/scene/compiled_clip.hpp>
#include <weft/scene/node_id.hpp>
#include <weft/scene/pose.hpp>
#include <weft/scene/prefab.hpp>
#include <weft/scene/scene_graph.hpp>
#include <weft/scene/scene_view.hpp>
#include <weft/scene/transform.hpp>
