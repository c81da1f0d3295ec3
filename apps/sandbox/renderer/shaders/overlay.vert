#version 450

// From Dear ImGui's units to the range from 0 to 2.
layout(push_constant) uniform Constants { vec2 scale; };

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texcoord;
layout(location = 2) in vec4 srgb_color;

layout(location = 0) out vec2 image_position;
layout(location = 1) out vec4 tint;

void main() {
  image_position = texcoord;
  tint = vec4(pow(srgb_color.rgb, vec3(2.2)), srgb_color.a);
  gl_Position = vec4(position * scale - 1, 0, 1);
}
