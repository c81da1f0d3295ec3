#pragma once

#include <arm_neon.h>

#include <weft/containers/detail/control.hpp>

namespace weft::detail {

/// PortableGroup, in NEON.
class NeonGroup {
 public:
  using Mask = SlotMask<std::uint64_t, 4>;

  explicit NeonGroup(const Control* first) noexcept
      : bytes_{vld1q_u8(reinterpret_cast<const std::uint8_t*>(first))} {}

  Mask match(Control control) const noexcept { return mask_of(vceqq_u8(bytes_, repeat(control))); }
  Mask match_free() const noexcept { return mask_of(vcltq_u8(bytes_, repeat(Control::first_tag))); }
  Mask match_full() const noexcept { return mask_of(vcgeq_u8(bytes_, repeat(Control::first_tag))); }

 private:
  static uint8x16_t repeat(Control control) noexcept {
    return vdupq_n_u8(static_cast<std::uint8_t>(control));
  }

  /// NEON cannot gather a bit from each byte, but one narrowing shift keeps four.
  static Mask mask_of(uint8x16_t matches) noexcept {
    const uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(matches), 4);
    return Mask{vget_lane_u64(vreinterpret_u64_u8(nibbles), 0) & 0x1111'1111'1111'1111U};
  }

  uint8x16_t bytes_;
};

}  // namespace weft::detail
