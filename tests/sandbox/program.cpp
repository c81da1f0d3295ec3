#include "sandbox/program.hpp"

#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <memory>
#include <utility>

#include <weft/base/check.hpp>

namespace weft::test {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

File temporary_file() {
  File file{std::tmpfile()};
  detail::check(file != nullptr, "the test needs a temporary file");
  return file;
}

/// Appends what comes next, and returns false at the end.
bool read_more(int descriptor, std::string& text) {
  std::array<char, 4096> buffer{};
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) {
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return count > 0;
}

std::string contents(const File& file) {
  std::string text;
  lseek(fileno(file.get()), 0, SEEK_SET);
  while (read_more(fileno(file.get()), text)) {
  }
  return text;
}

pid_t start_sandbox(std::vector<std::string> arguments, int out, int err) {
  std::string program = WEFT_SANDBOX_PROGRAM;
  std::vector<char*> argv{program.data()};
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  detail::check(error == 0, "the test needs to start weft-sandbox");
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Outcome run_sandbox(std::vector<std::string> arguments) {
  const File out = temporary_file();
  const File err = temporary_file();
  const int status = wait_for(start_sandbox(std::move(arguments), fileno(out.get()), fileno(err.get())));
  return {status, contents(out), contents(err)};
}

bool shows_on_terminal(std::vector<std::string> arguments, const std::string& text) {
  int screen = -1;
  int terminal = -1;
  detail::check(openpty(&screen, &terminal, nullptr, nullptr, nullptr) == 0,
                "the test needs a pseudo-terminal");
  const File out = temporary_file();
  const pid_t child = start_sandbox(std::move(arguments), fileno(out.get()), terminal);
  close(terminal);

  std::string shown;
  while (shown.find(text) == std::string::npos && read_more(screen, shown)) {
  }
  kill(child, SIGKILL);
  wait_for(child);
  close(screen);
  return shown.find(text) != std::string::npos;
}

}  // namespace weft::test
