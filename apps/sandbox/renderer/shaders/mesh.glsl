// The vertex stage, but for how a vertex finds its matrix.

#include "scene.glsl"

// Each matrix takes a vertex to view space, and is stored as its three rows.
layout(set = 0, binding = 0, std430) readonly buffer Matrices { vec4 matrix_rows[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec4 color;

layout(location = 0) out vec3 view_position;
layout(location = 1) out vec3 view_normal;
layout(location = 2) out vec2 image_position;
layout(location = 3) out vec4 tint;

mat3x4 bone(uint index) {
  uint row = first_row + 3 * (gl_InstanceIndex * matrices_each + index);
  return mat3x4(matrix_rows[row], matrix_rows[row + 1], matrix_rows[row + 2]);
}

void place_vertex(mat3x4 rows) {
  view_position = vec4(position, 1) * rows;

  // The cofactors are the inverse transpose times the determinant, and exist even when a scale is zero.
  vec3 x = rows[0].xyz;
  vec3 y = rows[1].xyz;
  vec3 z = rows[2].xyz;
  vec3 largest = max(abs(x), max(abs(y), abs(z)));
  float unscale = 1 / max(max(largest.x, largest.y), max(largest.z, 1e-30));
  x *= unscale;
  y *= unscale;
  z *= unscale;
  vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
  turned *= dot(x, cross(y, z)) < 0 ? -1 : 1;
  view_normal = turned * inversesqrt(max(dot(turned, turned), 1e-30));

  image_position = texture_transform * vec3(texcoord, 1);
  tint = base_color * color;

  // Depth falls from 1 at the near plane toward 0, where floats are densest.
  gl_Position = vec4(view_position.xy * vec2(focal.x, -focal.y), z_near, -view_position.z);
  gl_PointSize = point_size;
}
