#include <weft/reload/detail/module_entry.hpp>

namespace weft::detail {

const char* weft_build() noexcept {
  return
#include "weft_build.inc"
      ;
}

bool try_join_process(Process& host) noexcept {
  if (const Process& own = process();
      &own != &host &&
      (own.types.load() != nullptr || own.jobs.load() != nullptr || own.stacks.load() != nullptr)) {
    return false;
  }
  join_process(host);
  return true;
}

}  // namespace weft::detail
