// A World and a SceneGraph kept in step: saved, rolled back and streamed as one.
#pragma once

#include <weft/ecs.hpp>
#include <weft/level/level.hpp>
#include <weft/level/level_checkpoint.hpp>
#include <weft/level/merge.hpp>
#include <weft/level/save.hpp>
#include <weft/level/scene_shapes.hpp>
#include <weft/scene.hpp>
#include <weft/snapshot.hpp>
