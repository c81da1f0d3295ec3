#include <weft/base/check.hpp>

#include <cstdio>
#include <cstdlib>

namespace weft::detail {

void fail(const char* rule, SourceLocation where) noexcept {
  std::fprintf(stderr, "weft: %s (at %s:%u)\n", rule, where.file, where.line);
  std::abort();
}

}  // namespace weft::detail
