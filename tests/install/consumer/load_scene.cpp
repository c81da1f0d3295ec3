#include <cstdio>

#include <weft/gltf.hpp>
#include <weft/jobs.hpp>
#include <weft/scene.hpp>

int main() {
  weft::Scheduler scheduler{{.workers = 2}};
  const weft::Result<weft::gltf::Asset> asset = weft::gltf::load("turret.gltf", {.scheduler = &scheduler});
  if (!asset) {
    std::puts(asset.error().message.c_str());
    return 1;
  }

  const weft::gltf::Node& node = asset->nodes.front();
  weft::SceneGraph graph{{.scheduler = &scheduler}};
  weft::Transform transform = graph.create();
  transform.set_position(node.pose.position);
  graph.update();
  std::printf("%s is at height %g\n", node.name.c_str(), transform.world_matrix()[3].y);
}
