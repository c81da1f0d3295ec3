// What the two stages of a scene pipeline share. pipelines.hpp has the same layouts for C++.

layout(constant_id = 0) const bool textured = false;
layout(constant_id = 1) const bool masked = false;
layout(constant_id = 2) const bool lit = true;
layout(constant_id = 3) const bool triangles = true;
layout(constant_id = 4) const float point_size = 1;

layout(push_constant) uniform Constants {
  // Of the view. Directions are in view space.
  vec2 focal;
  float z_near;
  float fade_begin;
  vec3 up;
  float fade_end;
  vec3 to_sun;
  vec3 background;
  // Of the draw.
  vec4 base_color;
  mat3x2 texture_transform;
  float alpha_cutoff;
  uint first_row;
  uint matrices_each;
};
