#include "snapshot/envelope.hpp"

#include <lz4frame.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>

#include "base/os_pages.hpp"

namespace weft::detail {
namespace {

constexpr std::array<char, 8> signature{'W', 'E', 'F', 'T', 'S', 'A', 'V', 'E'};
constexpr std::uint32_t format_version = 1;

/// No LZ4 data unpacks to more than this many times its size.
constexpr std::uint64_t best_lz4_ratio = 255;

struct SaveHeader {
  std::uint64_t own_checksum() const noexcept { return XXH3_64bits(this, offsetof(SaveHeader, checksum)); }

  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t compression;
  std::uint64_t body_size;
  std::uint64_t stored_size;
  std::uint64_t stored_checksum;
  std::uint64_t checksum;
};

static_assert(sizeof(SaveHeader) == 48);

class RunningChecksum {
 public:
  RunningChecksum() noexcept { XXH3_64bits_reset(&state_); }

  void add(std::span<const std::byte> bytes) noexcept {
    XXH3_64bits_update(&state_, bytes.data(), bytes.size());
  }
  std::uint64_t value() const noexcept { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_{};
};

/// Returns it with room for a header in front, as `plain` has.
Result<std::vector<std::byte>> compressed(std::span<const std::byte> plain) {
  const std::span<const std::byte> body = plain.subspan(sizeof(SaveHeader));
  std::vector<std::byte> packed(sizeof(SaveHeader) + LZ4F_compressFrameBound(body.size(), nullptr));
  const std::size_t size = LZ4F_compressFrame(&packed[sizeof(SaveHeader)], packed.size() - sizeof(SaveHeader),
                                              body.data(), body.size(), nullptr);
  if (LZ4F_isError(size) != 0) {
    return Error{std::string{"LZ4 failed: "} + LZ4F_getErrorName(size)};
  }
  packed.resize(sizeof(SaveHeader) + size);
  packed.shrink_to_fit();
  return packed;
}

Result<void> decompress(std::span<const std::byte> stored, std::span<std::byte> body) {
  LZ4F_dctx* made = nullptr;
  std::size_t status = LZ4F_createDecompressionContext(&made, LZ4F_VERSION);
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context{
      made, LZ4F_freeDecompressionContext};
  std::size_t read = stored.size();
  std::size_t written = body.size();
  if (LZ4F_isError(status) == 0) {
    status = LZ4F_decompress(made, body.data(), &written, stored.data(), &read, nullptr);
  }
  if (LZ4F_isError(status) != 0) {
    return Error{std::string{"its LZ4 data cannot be read: "} + LZ4F_getErrorName(status)};
  }
  if (status != 0 || read != stored.size() || written != body.size()) {
    return Error{"its LZ4 data has another size than its header says"};
  }
  return {};
}

Result<SaveHeader> read_header(std::span<const std::byte> bytes) {
  const auto expected = std::as_bytes(std::span{signature}).first(std::min(bytes.size(), signature.size()));
  if (bytes.empty() || !std::ranges::equal(bytes.first(expected.size()), expected)) {
    return Error{bytes.empty() ? "it is empty" : "it is not a Weft save"};
  }
  if (bytes.size() < sizeof(SaveHeader)) {
    return Error{"it is truncated, within its header"};
  }
  const auto header = read_unaligned<SaveHeader>(bytes.data());
  if (header.checksum != header.own_checksum()) {
    return Error{"it is damaged: the checksum of its header is wrong"};
  }
  if (header.version != format_version) {
    return Error{"it has format version " + std::to_string(header.version) +
                 ", and this Weft reads version " + std::to_string(format_version)};
  }
  if (const std::size_t size = bytes.size() - sizeof(SaveHeader); size != header.stored_size) {
    return Error{(size < header.stored_size ? "it is truncated: it has " : "it is too long: it has ") +
                 std::to_string(size) + " bytes after its header, and should have " +
                 std::to_string(header.stored_size)};
  }
  return header;
}

}  // namespace

Result<std::vector<std::byte>> seal(WriteBody write, std::size_t likely_size, Compression compression) {
  std::vector<std::byte> bytes;
  bytes.reserve(sizeof(SaveHeader) + likely_size);
  os::prefer_huge_pages(bytes.data(), bytes.capacity());
  bytes.resize(sizeof(SaveHeader));

  RunningChecksum checksum;
  const auto append = [&](std::span<const std::byte> run) {
    bytes.insert(bytes.end(), run.begin(), run.end());
    if (compression == Compression::none) {
      checksum.add(run);  // while it is in the cache
    }
  };
  ByteWriter out{append};
  if (const Result<void> written = write(out); !written) {
    return written.error();
  }

  const std::size_t body_size = bytes.size() - sizeof(SaveHeader);
  if (compression == Compression::lz4) {
    Result<std::vector<std::byte>> packed = compressed(bytes);
    if (!packed) {
      return packed;
    }
    bytes = *std::move(packed);
    checksum.add(std::span{bytes}.subspan(sizeof(SaveHeader)));
  }
  SaveHeader header{signature,
                    format_version,
                    static_cast<std::uint32_t>(compression),
                    body_size,
                    bytes.size() - sizeof(SaveHeader),
                    checksum.value(),
                    0};
  header.checksum = header.own_checksum();
  std::memcpy(bytes.data(), &header, sizeof(header));
  return bytes;
}

Result<std::uint64_t> checksum_of(WriteBody write) {
  RunningChecksum checksum;
  const auto add = [&](std::span<const std::byte> run) { checksum.add(run); };
  ByteWriter out{add};
  if (const Result<void> written = write(out); !written) {
    return written.error();
  }
  return checksum.value();
}

Result<std::span<const std::byte>> unseal(std::span<const std::byte> bytes, MemoryBudget& budget,
                                          std::vector<std::byte>& unpacked) {
  const Result<SaveHeader> header = read_header(bytes);
  if (!header) {
    return header.error();
  }
  const std::span<const std::byte> stored = bytes.subspan(sizeof(SaveHeader));
  if (XXH3_64bits(stored.data(), stored.size()) != header->stored_checksum) {
    return Error{"it is damaged: its checksum is wrong"};
  }
  if (header->compression == static_cast<std::uint32_t>(Compression::none)) {
    if (header->body_size != stored.size()) {
      return Error{"it is not compressed, but its header gives two sizes"};
    }
    return stored;
  }
  if (header->compression != static_cast<std::uint32_t>(Compression::lz4)) {
    return Error{"it has the unknown compression " + std::to_string(header->compression)};
  }
  if (header->body_size / best_lz4_ratio > stored.size()) {
    return ByteReader::overrun();
  }
  if (const Result<void> allowed = budget.spend(header->body_size, 1); !allowed) {
    return allowed.error();
  }
  unpacked.resize(header->body_size);
  if (const Result<void> read = decompress(stored, unpacked); !read) {
    return read.error();
  }
  return std::span<const std::byte>{unpacked};
}

}  // namespace weft::detail
