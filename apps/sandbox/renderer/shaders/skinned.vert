#version 450

#include "mesh.glsl"

layout(location = 4) in uvec4 bones;
layout(location = 5) in vec4 weights;

void main() {
  place_vertex(bone(bones.x) * weights.x + bone(bones.y) * weights.y + bone(bones.z) * weights.z +
               bone(bones.w) * weights.w);
}
