// Saves that no world would give, with checksums that are right.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "snapshot/envelope.hpp"

namespace weft::test {

inline constexpr std::size_t header_size = 48;

inline std::vector<std::byte> sealed(std::span<const std::byte> body,
                                     Compression compression = Compression::none) {
  const auto write = [&](detail::ByteWriter& out) {
    out.put_bytes(body.data(), body.size());
    out.flush();
    return Result<void>{};
  };
  return *detail::seal(write, body.size(), compression);
}

/// Sets a field of the header, and mends its checksum.
template <class T>
std::vector<std::byte> with_header_field(std::vector<std::byte> saved, std::size_t offset, T value) {
  constexpr std::size_t checked = header_size - sizeof(std::uint64_t);
  std::memcpy(&saved[offset], &value, sizeof(T));
  const std::vector<std::byte> carrier =
      sealed(std::span{saved}.first(checked));  // whose header has the checksum of those bytes
  std::memcpy(&saved[checked], &carrier[checked - sizeof(std::uint64_t)], sizeof(std::uint64_t));
  return saved;
}

/// The uncompressed save with a name in it replaced by another.
inline std::vector<std::byte> with_name(std::span<const std::byte> saved, std::string_view old_name,
                                        std::string_view new_name) {
  const auto counted = [](std::string_view name) {
    return std::string{static_cast<char>(name.size()), 0, 0, 0}.append(name);
  };
  std::string body{reinterpret_cast<const char*>(saved.data()) + header_size, saved.size() - header_size};
  body.replace(body.find(counted(old_name)), counted(old_name).size(), counted(new_name));
  return sealed(std::as_bytes(std::span{body}));
}

}  // namespace weft::test
