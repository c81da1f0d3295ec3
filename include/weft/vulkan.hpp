// The frame pipeline's parts on a Vulkan device that you created: a timeline, tagged pages, command pools.
#pragma once

#include <weft/frame.hpp>
#include <weft/vulkan/command_pools.hpp>
#include <weft/vulkan/device.hpp>
#include <weft/vulkan/device_pages.hpp>
#include <weft/vulkan/host_pages.hpp>
#include <weft/vulkan/timeline.hpp>
