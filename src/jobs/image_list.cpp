#include "jobs/image_list.hpp"

#include <algorithm>
#include <utility>

namespace weft::detail {

void ImageList::add(std::shared_ptr<ImageEntry> image) {
  const std::scoped_lock lock{mutex_};
  images_.push_back(std::move(image));
  empty_.store(false, relaxed);
}

void ImageList::remove(const ImageEntry& image) noexcept {
  const std::scoped_lock lock{mutex_};
  std::erase_if(images_, [&](const auto& each) { return each.get() == &image; });
  empty_.store(images_.empty(), relaxed);
}

bool ImageList::owns(const Job& job) noexcept {
  if (empty()) {
    return false;
  }
  const std::scoped_lock lock{mutex_};
  return std::ranges::any_of(images_, [&](const auto& image) { return image->owns(job); });
}

void ImageList::set_stops(ImageEntry& image, ImageEntry::Stops stops) noexcept {
  const std::scoped_lock lock{mutex_};
  image.stops = std::move(stops);
}

bool ImageList::must_stop(const Job& job) noexcept {
  if (empty()) {
    return false;
  }
  const std::scoped_lock lock{mutex_};
  return std::ranges::any_of(images_, [&](const auto& image) {
    const auto& [all, generations] = image->stops;
    const auto single = generations.find(&job);
    return (all && image->owns(job)) ||
           (single != generations.end() && single->second == Job::generation_of(job.queue.peek()));
  });
}

std::vector<std::shared_ptr<const ImageEntry>> ImageList::pin_all() {
  if (empty()) {
    return {};
  }
  const std::scoped_lock lock{mutex_};
  return {images_.begin(), images_.end()};
}

const char* ImageList::lasting(const char* text) {
  if (empty()) {
    return text;
  }
  const std::scoped_lock lock{mutex_};
  if (std::ranges::none_of(images_, [&](const auto& image) { return image->range.contains(text); })) {
    return text;
  }
  return texts_.emplace(text).first->c_str();
}

}  // namespace weft::detail
