// This file alone is built with -mavx2. It must not call an inline function that other files use too, not
// even std::span's: the linker could keep this file's copy for everyone, and crash an older CPU. `Avx2` is
// local to the file, and so is the kernel that is made from it. A test reads the object file to make sure.
#include <immintrin.h>

#include "scene/compose.hpp"
#include "scene/compose_kernel.hpp"

namespace weft::detail {
namespace {

struct Avx2 {
  using Vector = __m256;
  static constexpr std::size_t width = 8;

  static Vector load(const float* low, const float* high) noexcept { return _mm256_loadu2_m128(high, low); }

  static void store(float* low, float* high, Vector v) noexcept { _mm256_storeu2_m128(high, low, v); }

  template <int A, int B, int C, int D>
  static Vector shuffle(Vector u, Vector v) noexcept {
    return _mm256_shuffle_ps(u, v, _MM_SHUFFLE(D, C, B, A));
  }
};

}  // namespace

void compose_avx2(const ComposeBatch& batch) noexcept { ComposeKernel<Avx2>::run(batch); }

}  // namespace weft::detail
