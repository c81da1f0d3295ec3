#include "scene/compose.hpp"

#include <cstring>

#include "scene/compose_kernel.hpp"
#include "scene/float4.hpp"

namespace weft::detail {
namespace {

struct Baseline {
  using Vector = Float4;
  static constexpr std::size_t width = 4;

  static Vector load(const float* low, const float* /*high*/) noexcept {
    Vector v;
    std::memcpy(&v, low, sizeof v);
    return v;
  }

  static void store(float* low, float* /*high*/, Vector v) noexcept { std::memcpy(low, &v, sizeof v); }

  template <int A, int B, int C, int D>
  static Vector shuffle(Vector u, Vector v) noexcept {
    return __builtin_shufflevector(u, v, A, B, 4 + C, 4 + D);
  }
};

}  // namespace

void compose_baseline(const ComposeBatch& batch) noexcept { ComposeKernel<Baseline>::run(batch); }

Compose fastest_compose() noexcept {
#if WEFT_SCENE_AVX2
  __builtin_cpu_init();  // in case a graph is made before the runtime's own constructors have run
  if (__builtin_cpu_supports("avx2")) {
    return compose_avx2;
  }
#endif
  return compose_baseline;
}

}  // namespace weft::detail
