#include "gltf/convert.hpp"

namespace weft::gltf::detail {
namespace {

// tinygltf gives 0 for what the file leaves out.
std::optional<float> unless_zero(double value) {
  return value != 0 ? std::optional{static_cast<float>(value)} : std::nullopt;
}

Result<Camera> convert_camera(const tinygltf::Camera& camera) {
  if (camera.type == "perspective") {
    const tinygltf::PerspectiveCamera& source = camera.perspective;
    const Perspective view{.vertical_fov = static_cast<float>(source.yfov),
                           .aspect_ratio = unless_zero(source.aspectRatio),
                           .z_near = static_cast<float>(source.znear),
                           .z_far = unless_zero(source.zfar)};
    if (view.vertical_fov <= 0 || view.z_near <= 0 || view.aspect_ratio.value_or(1) <= 0) {
      return error("its yfov, znear and aspectRatio must be above 0");
    }
    if (view.z_far && *view.z_far <= view.z_near) {
      return error("its zfar must be above its znear");
    }
    return Camera{camera.name, view};
  }

  const tinygltf::OrthographicCamera& source = camera.orthographic;
  const Orthographic view{.half_width = static_cast<float>(source.xmag),
                          .half_height = static_cast<float>(source.ymag),
                          .z_near = static_cast<float>(source.znear),
                          .z_far = static_cast<float>(source.zfar)};
  if (view.half_width == 0 || view.half_height == 0) {
    return error("its xmag and ymag must not be 0");
  }
  if (view.z_far <= view.z_near) {
    return error("its zfar must be above its znear");
  }
  return Camera{camera.name, view};
}

}  // namespace

Result<void> convert_cameras(const tinygltf::Model& model, Asset& asset) {
  return convert_each("cameras", model.cameras, asset.cameras, convert_camera);
}

}  // namespace weft::gltf::detail
