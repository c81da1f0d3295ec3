// A transform hierarchy that many jobs edit at once, and keyframe animation.
#pragma once

#include <weft/scene/animation.hpp>
#include <weft/scene/pose.hpp>
