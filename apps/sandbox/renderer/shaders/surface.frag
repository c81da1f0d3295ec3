#version 450

#include "scene.glsl"

layout(set = 1, binding = 0) uniform sampler2D image;

layout(location = 0) in vec3 view_position;
layout(location = 1) in vec3 view_normal;
layout(location = 2) in vec2 image_position;
layout(location = 3) in vec4 tint;

layout(location = 0) out vec4 result;

const vec3 sun = vec3(0.72, 0.66, 0.56);
const vec3 sky = vec3(0.30, 0.35, 0.44);
const vec3 ground = vec3(0.15, 0.13, 0.11);

vec3 light() {
  vec3 normal = view_normal;
  if (triangles) {
    // A mesh with no normals has zeros for them, and is shaded flat.
    vec3 face = cross(normalize(dFdy(view_position)), normalize(dFdx(view_position)));
    normal = dot(normal, normal) < 1e-8 ? face : gl_FrontFacing ? normal : -normal;
  }
  normal *= inversesqrt(max(dot(normal, normal), 1e-30));
  return mix(ground, sky, dot(normal, up) * 0.5 + 0.5) + sun * max(dot(normal, to_sun), 0);
}

void main() {
  vec4 color = tint;
  if (textured) {
    color *= texture(image, image_position);
  }
  if (lit) {
    color.rgb *= light();
  }
  if (masked && color.a < alpha_cutoff) {
    discard;
  }
  result = vec4(mix(color.rgb, background, smoothstep(fade_begin, fade_end, -view_position.z)), color.a);
}
