#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <weft/base/atomic.hpp>
#include <weft/scene/compiled_clip.hpp>
#include <weft/scene/pose.hpp>

namespace weft::detail {

struct PrefabData {
  using Names = std::map<std::string, std::uint32_t, std::less<>>;

  struct Link {
    std::uint32_t node;
    std::optional<std::uint32_t> parent;
  };

  /// The nodes that an instance has.
  std::vector<Link> parents_first;
  std::vector<Pose> rest_poses;
  std::vector<CompiledClip> clips;
  Names node_names;
  Names clip_names;

  mutable Atomic<std::size_t> owners{1};
};

}  // namespace weft::detail
