// The body of a save, which is all of it but the header: see docs/save-format.md.
#pragma once

#include "snapshot/assembly.hpp"
#include "snapshot/bytes.hpp"
#include "snapshot/inventory.hpp"

namespace weft::detail {

Result<void> write_body(const World& world, const Inventory& inventory, ByteWriter& out);

/// Enough, unless there are strings or lists.
std::size_t guess_body_size(const World& world, const Inventory& inventory) noexcept;

Result<DroppedFields> read_body(std::span<const std::byte> body, Assembly& assembly);

}  // namespace weft::detail
