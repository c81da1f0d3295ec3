// The libFuzzer target for the readers of saves and of JSON. scripts/fuzz builds and runs it.
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "snapshot/files.hpp"
#include "snapshot/fuzzing.hpp"

namespace {

template <class T>
void abort_unless(const weft::Result<T>& result) {
  if (!result) {
    std::fprintf(stderr, "%s\n", result.error().message.c_str());
    std::abort();
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

/// Writes the seeds to the folder that WEFT_FUZZ_SEEDS names, before libFuzzer reads its corpus.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (const char* folder = std::getenv("WEFT_FUZZ_SEEDS")) {
    int number = 0;
    for (const weft::test::fuzzing::Input& seed : weft::test::fuzzing::seeds()) {
      abort_unless(weft::detail::replace_file(
          std::filesystem::path{folder} / ("seed-" + std::to_string(++number)), seed));
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  abort_unless(weft::test::fuzzing::try_input(std::as_bytes(std::span{data, size})));
  return 0;
}

// NOLINTEND(readability-identifier-naming)
