#include <limits>
#include <memory>

#include <stb_image.h>

#include "gltf/convert.hpp"
#include "gltf/uri.hpp"

namespace weft::gltf::detail {
namespace {

constexpr int rgba = 4;

const stbi_uc* data_of(Bytes encoded) noexcept { return reinterpret_cast<const stbi_uc*>(encoded.data()); }

Error decoder_error() {
  const char* const reason = stbi_failure_reason();
  return error("it is damaged, or in a form that cannot be decoded (", reason ? reason : "", ")");
}

/// Pays for the pixels that the image's header claims, before any is decoded.
Result<void> pay_for(Bytes encoded, Budget& budget) {
  // glTF allows only these two, and stb's other decoders are not fit for untrusted files.
  if (!as_text(encoded).starts_with("\x89PNG") && !as_text(encoded).starts_with("\xFF\xD8")) {
    return error("it is neither a PNG nor a JPEG");
  }
  int width = 0;
  int height = 0;
  if (encoded.size() > std::numeric_limits<int>::max() ||
      stbi_info_from_memory(data_of(encoded), static_cast<int>(encoded.size()), &width, &height, nullptr) ==
          0) {
    return error("its header is damaged, or claims an image too large to decode");
  }
  return budget.spend<std::uint32_t>(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
}

Result<void> decode(Bytes encoded, Image& image) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels{
      stbi_load_from_memory(data_of(encoded), static_cast<int>(encoded.size()), &width, &height, nullptr,
                            rgba),
      stbi_image_free};
  if (!pixels) {
    return decoder_error();
  }
  image.width = static_cast<std::uint32_t>(width);
  image.height = static_cast<std::uint32_t>(height);
  image.pixels.assign(pixels.get(), pixels.get() + std::size_t{image.width} * image.height * rgba);
  return {};
}

Error error_in_image(const Document& document, std::size_t index, const Error& cause) {
  const std::optional<std::string>& uri = document.images[index].uri;
  return error_in("images", index,
                  uri && !is_data_uri(*uri) ? error(excerpt(*uri), ": ", cause.message) : cause);
}

}  // namespace

Result<void> decode_images(const Document& document, const Resources& resources, Budget& budget,
                           WorkScheduler* scheduler, Asset& asset) {
  struct Task {
    std::size_t index;
    Bytes encoded;
    Result<void> decoded;
  };
  std::vector<Task> tasks;
  asset.images.resize(document.images.size());
  for (std::size_t i = 0; i < asset.images.size(); ++i) {
    asset.images[i].name = document.images[i].name;
    if (const std::optional<Bytes>& encoded = resources.images[i]) {
      if (const Result<void> paid = pay_for(*encoded, budget); !paid) {
        return error_in_image(document, i, paid.error());
      }
      tasks.push_back({i, *encoded, {}});
    }
  }

  weft::detail::parallel_for(scheduler, tasks.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (Task& task : std::span{tasks}.subspan(begin, end - begin)) {
      task.decoded = decode(task.encoded, asset.images[task.index]);
    }
  });
  for (const Task& task : tasks) {
    if (!task.decoded) {
      return error_in_image(document, task.index, task.decoded.error());
    }
  }
  return {};
}

}  // namespace weft::gltf::detail
