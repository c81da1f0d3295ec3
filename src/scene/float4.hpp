#pragma once

namespace weft::detail {

/// Four floats with element-wise operators, which every CPU that Weft runs on holds in one register.
using Float4 [[gnu::vector_size(16)]] = float;

}  // namespace weft::detail
