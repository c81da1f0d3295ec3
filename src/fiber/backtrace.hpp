#pragma once

#include "base/address_range.hpp"
#include "fiber/context.hpp"

namespace weft::detail {

/// Whether a suspended context will return through a function in `code`. It follows the unwind tables, so an
/// address that an earlier call left on the stack does not count. Nobody may resume the context meanwhile.
bool has_frame_in(const Context& suspended, AddressRange code) noexcept;

}  // namespace weft::detail
