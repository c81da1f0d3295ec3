#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <weft/base/result.hpp>

namespace weft::detail {

/// At any moment, and after a power cut, the file is whole: the old one or the new. It keeps the old one's
/// permissions, and a symbolic link stays one.
Result<void> replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

/// Fails for anything but a regular file of at most `limit` bytes.
Result<std::vector<std::byte>> read_whole_file(const std::filesystem::path& path, std::uint64_t limit);

}  // namespace weft::detail
