// The frame pipeline: the game computes frame N while jobs record N-1 and the GPU draws N-2.
#pragma once

#include <weft/frame/frame.hpp>
#include <weft/frame/gpu_timeline.hpp>
#include <weft/frame/pipeline.hpp>
#include <weft/jobs.hpp>
#include <weft/memory.hpp>
