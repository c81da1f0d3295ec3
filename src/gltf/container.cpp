// tinygltf's own reader of .glb is not used: it accepts a binary chunk that ends 8 bytes past the file, and
// refuses the unknown chunks that the specification says to ignore.

#include "gltf/container.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

#include "gltf/errors.hpp"

namespace weft::gltf::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

struct FileHeader {
  std::uint32_t magic;
  std::uint32_t version;
  std::uint32_t length;
};

struct ChunkHeader {
  std::uint32_t length;
  std::uint32_t type;
};

constexpr std::uint32_t json_type = 0x4E4F534A;
constexpr std::uint32_t binary_type = 0x004E4942;

struct Chunk {
  std::uint32_t type;
  Bytes data;
};

Result<Chunk> take_chunk(Bytes& rest) {
  ChunkHeader header{};
  if (rest.size() < sizeof header) {
    return error("the .glb is cut short: it ends inside the header of a chunk");
  }
  std::memcpy(&header, rest.data(), sizeof header);
  rest = rest.subspan(sizeof header);
  if (header.length > rest.size()) {
    return error("the .glb is cut short: a chunk of ", header.length, " bytes has only ", rest.size());
  }
  const Chunk chunk{header.type, rest.first(header.length)};
  rest = rest.subspan(header.length);
  return chunk;
}

Result<Container> open_glb(Bytes file) {
  FileHeader header{};
  if (file.size() < sizeof header) {
    return error("the .glb is cut short: it ends inside its header");
  }
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version != 2) {
    return error("it is a .glb of version ", header.version, ", and Weft reads version 2");
  }
  if (header.length > file.size() || header.length < sizeof header) {
    return error("the .glb says that it has ", header.length, " bytes, but it has ", file.size());
  }

  Bytes rest = file.first(header.length).subspan(sizeof header);
  const Result<Chunk> first = take_chunk(rest);
  WEFT_TRY(first);
  if (first->type != json_type) {
    return error("the first chunk of the .glb is not JSON");
  }
  Container container{.json = as_text(first->data), .binary_chunk = std::nullopt};
  if (!rest.empty()) {
    const Result<Chunk> second = take_chunk(rest);
    WEFT_TRY(second);
    if (second->type == binary_type) {
      container.binary_chunk = second->data;
    }
  }
  return container;
}

}  // namespace

Result<Container> open_container(Bytes file) {
  if (file.empty()) {
    return error("the file is empty");
  }
  if (as_text(file).starts_with("glTF")) {
    return open_glb(file);
  }
  return Container{.json = as_text(file), .binary_chunk = std::nullopt};
}

}  // namespace weft::gltf::detail
