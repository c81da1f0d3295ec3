// Runs the real weft-sandbox, as a user would.
#pragma once

#include <string>
#include <vector>

namespace weft::test {

struct Outcome {
  /// The exit status, or 128 plus the signal that killed it.
  int status = 0;
  std::string out;
  std::string err;
};

Outcome run_sandbox(std::vector<std::string> arguments);

/// Starts it with standard error on a terminal, and stops it once `text` has appeared there.
/// Returns false if it ends first.
bool shows_on_terminal(std::vector<std::string> arguments, const std::string& text);

}  // namespace weft::test
