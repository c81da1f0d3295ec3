// no_locks.cmake reads the machine code of this file.
#include <weft/scene/transform.hpp>

void write_locally(weft::Transform& node, const weft::Pose& pose) {
  node.set_pose(pose);
  node.set_position(pose.position);
  node.set_rotation(pose.rotation);
  node.set_scale(pose.scale);
  node.translate(node.world_position());
}
