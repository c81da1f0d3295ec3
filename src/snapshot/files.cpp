#include "snapshot/files.hpp"

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>

namespace weft::detail {

Result<std::vector<std::byte>> read_whole_file(const std::filesystem::path& path, std::uint64_t limit) {
  const auto failure = [&](const std::string& cause) {
    return Error{"cannot read " + path.string() + ": " + cause};
  };
  std::error_code error;
  static_cast<void>(
      std::filesystem::file_size(path, error));  // which fails for a pipe, where opening would wait
  if (error) {
    return failure(error == std::errc::not_supported ? "it is not a regular file" : error.message());
  }
  // The size is that of the file that was opened, which a save may have replaced since.
  std::ifstream file{path, std::ios::binary | std::ios::ate};
  if (!file) {
    return failure(std::generic_category().message(errno));
  }
  const std::streamoff size = file.tellg();
  if (std::cmp_greater(size, limit)) {
    return failure("it is larger than the limit of " + std::to_string(limit) +
                   " bytes (LoadOptions::memory_limit)");
  }
  std::vector<std::byte> bytes(static_cast<std::size_t>(size));
  if (!file.seekg(0).read(reinterpret_cast<char*>(bytes.data()), size)) {
    return failure("reading stopped before its end");
  }
  return bytes;
}

}  // namespace weft::detail
