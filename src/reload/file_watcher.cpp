#include "reload/file_watcher.hpp"

#include <chrono>
#include <functional>
#include <utility>

#include <weft/jobs/off_worker.hpp>

#include "reload/library.hpp"

namespace weft::detail {
namespace {

/// Longer than a tick of a file system's clock.
constexpr std::chrono::milliseconds second_look_delay{100};

std::filesystem::path anchored(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(file, error);
  return error ? file : absolute;
}

}  // namespace

FileWatcher::FileWatcher(const std::filesystem::path& file) : file_{anchored(file)} {}

Result<os::FileContents> FileWatcher::fetch() const {
  return run_blocking([this] { return os::read_unless_written(file_); });
}

Result<std::string> FileWatcher::read() {
  Result<os::FileContents> contents = fetch();
  if (!contents) {
    return contents.error();
  }
  if (contents->writers == os::Writers::some) {
    return Error{"it is being written"};
  }
  remember(*contents);
  return std::move(contents->bytes);
}

Result<std::optional<std::string>> FileWatcher::read_if_changed() {
  const std::optional<os::FileStamp> stamp = os::stamp_of(file_);
  if (!stamp || stamp->size == 0 || (stamp == stamp_ && Clock::now() < look_again_)) {
    return std::nullopt;
  }
  Result<os::FileContents> contents = fetch();
  if (!contents) {
    if (os::stamp_of(file_) != stamp) {
      return std::nullopt;  // a linker has just removed it
    }
    stamp_ = stamp;
    look_again_ = never;
    return contents.error();
  }
  if (contents->writers == os::Writers::some || !remember(*contents)) {
    return std::nullopt;
  }
  return std::move(contents->bytes);
}

bool FileWatcher::remember(const os::FileContents& contents) {
  // A write may leave the stamp as it is: one in the same tick as the last, or one through a mapping.
  const bool is_recent = abs(std::chrono::system_clock::now() - contents.stamp.changed) < second_look_delay;
  const bool may_be_mapped = contents.writers == os::Writers::unknown && !os::check_complete(contents.bytes);
  look_again_ = is_recent || may_be_mapped ? Clock::now() + second_look_delay : never;

  const std::size_t digest = std::hash<std::string>{}(contents.bytes);
  const bool differs = contents.stamp != stamp_ || digest != digest_;
  stamp_ = contents.stamp;
  digest_ = digest;
  return differs;
}

}  // namespace weft::detail
