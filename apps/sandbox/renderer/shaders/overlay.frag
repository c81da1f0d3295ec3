#version 450

layout(set = 1, binding = 0) uniform sampler2D font;

layout(location = 0) in vec2 image_position;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 result;

void main() { result = tint * texture(font, image_position); }
