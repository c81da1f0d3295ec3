// Loads a glTF file on the workers, through a reader of the game's own.

#include <cstdio>
#include <span>
#include <string_view>

#include <weft/gltf.hpp>
#include <weft/jobs.hpp>

namespace {

constexpr std::string_view tank = R"({
  "asset": {"version": "2.0"},
  "nodes": [{"name": "turret", "translation": [0, 1, 0]}, {"name": "hull", "children": [0]}]
})";

weft::Result<std::vector<std::byte>> read_from_archive(const std::filesystem::path& path) {
  if (path != "tank.gltf") {
    return weft::Error{"it is not in the archive"};
  }
  weft::yield();  // a real archive would wait for the disk here, while the worker ran other jobs
  const std::span bytes = std::as_bytes(std::span{tank});
  return std::vector<std::byte>{bytes.begin(), bytes.end()};
}

}  // namespace

int main() {
  weft::Scheduler scheduler{{.workers = 2}};
  const weft::Result<weft::gltf::Asset> asset = scheduler.run([&] {
    return weft::gltf::load("tank.gltf", {.scheduler = &scheduler, .read_file = read_from_archive});
  });
  if (!asset) {
    std::puts(asset.error().message.c_str());
    return 1;
  }

  for (const std::uint32_t index : list_nodes(*asset, asset->scenes[asset->default_scene])) {
    const weft::gltf::Node& node = asset->nodes[index];
    std::printf("%s is at height %g\n", node.name.c_str(), node.pose.position.y);
  }
}
