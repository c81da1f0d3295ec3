// A background job streams chunks until it is asked to stop, and the main thread uploads each.
#include <cstdio>
#include <optional>
#include <string>

#include <weft/jobs.hpp>

std::string read_chunk(int index) { return "chunk " + std::to_string(index); }  // stands for a slow read

void stream(weft::Channel<std::string>& chunks) {
  const std::stop_token stop = weft::this_job::stop_token();
  for (int index = 0;; ++index) {
    std::string chunk = weft::run_blocking([index] { return read_chunk(index); });
    if (chunks.send(std::move(chunk), stop) != weft::ChannelStatus::ready) {
      return;
    }
  }
}

int load_level() {
  weft::Channel<std::string> chunks{2};
  const weft::Async<void> streamer =
      weft::start({.priority = weft::Priority::background}, [&] { stream(chunks); });

  int uploaded = 0;
  while (uploaded < 5) {
    const std::string chunk = chunks.receive().value_or("");
    weft::run_on_main([&] { std::printf("uploading %s\n", chunk.c_str()); });
    ++uploaded;
  }
  streamer.request_stop();
  return uploaded;  // the handle's destructor waits for the streamer, before the channel goes
}

int main() {
  weft::Scheduler scheduler;
  weft::Async<int> level = scheduler.start(load_level);
  scheduler.run_main_calls_until(level.id());
  return level.await() == 5 ? 0 : 1;
}
