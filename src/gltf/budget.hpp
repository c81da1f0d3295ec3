#pragma once

#include <cstddef>
#include <limits>

#include <weft/gltf/load.hpp>

#include "gltf/errors.hpp"

namespace weft::gltf::detail {

/// The memory that one asset may decode to. Whatever the file sizes by a number, and not by its own length,
/// is paid for here before it is allocated. One thread uses it, so a file always fails at the same place.
class Budget {
 public:
  Budget(const Limits& limits, std::size_t bytes_read) noexcept {
    const std::size_t room = std::numeric_limits<std::size_t>::max() - limits.decoded_bytes;
    const std::size_t factor = limits.decoded_bytes_per_file_byte;
    total_ = limits.decoded_bytes + (factor != 0 && bytes_read > room / factor ? room : bytes_read * factor);
  }

  template <class T>
  Result<void> spend(std::size_t count) {
    if (count > (total_ - spent_) / sizeof(T)) {
      return error("decoding it takes the asset past its limit of ", total_,
                   " bytes (Limits::decoded_bytes)");
    }
    spent_ += count * sizeof(T);
    return {};
  }

 private:
  std::size_t total_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace weft::gltf::detail
