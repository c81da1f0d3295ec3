// glTF 2.0 files, loaded in parallel to plain, validated data.
#pragma once

#include <weft/gltf/asset.hpp>
#include <weft/gltf/load.hpp>
#include <weft/gltf/material.hpp>
#include <weft/gltf/mesh.hpp>
