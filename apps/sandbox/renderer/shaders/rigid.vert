#version 450

#include "mesh.glsl"

void main() { place_vertex(bone(0)); }
