// What goes round the body of a save: the header, the checksums and the compression.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/snapshot/save.hpp>

#include "snapshot/bytes.hpp"
#include "snapshot/memory_budget.hpp"

namespace weft::detail {

using WriteBody = FunctionRef<Result<void>(ByteWriter& out)>;

Result<std::vector<std::byte>> seal(WriteBody write, std::size_t likely_size, Compression compression);

/// The checksum that seal() gives an uncompressed body.
Result<std::uint64_t> checksum_of(WriteBody write);

/// Checks `bytes`, and returns their body, which lies in them or in `unpacked`.
Result<std::span<const std::byte>> unseal(std::span<const std::byte> bytes, MemoryBudget& budget,
                                          std::vector<std::byte>& unpacked);

}  // namespace weft::detail
