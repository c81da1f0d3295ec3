// What a linker does to the file, and files that must not be loaded.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include <weft/reload/detail/module_entry.hpp>

#include "reload/fixture.hpp"

namespace weft::test {
namespace {

class ModuleFile : public Hosted {
 protected:
  void SetUp() override { ASSERT_TRUE(succeeds(load(1))); }

  testing::AssertionResult polls(ModuleChange expected) {
    const Result<ModuleChange> change = host->poll();
    return change ? testing::AssertionResult{*change == expected} : succeeds(change);
  }

  /// The old build has not even been stopped.
  void expect_undisturbed() {
    EXPECT_EQ(probe.loads, 1);
    EXPECT_EQ(mapped_builds(), 1);
    expect_running(1, ++health);
  }

  void expect_refused(std::string_view bytes, std::string_view cause) {
    write(bytes);
    EXPECT_TRUE(fails_with(host->poll(), cause));
    EXPECT_TRUE(polls(ModuleChange::none));
    EXPECT_TRUE(fails_with(host->load(), file.string() + " was not loaded: "));
    expect_undisturbed();
  }

  int health = 100;
};

std::string with_replaced(std::string bytes, std::string_view old, std::string_view replacement) {
  EXPECT_NE(bytes.find(old), std::string::npos);
  for (std::size_t at = 0; (at = bytes.find(old, at)) != std::string::npos; at += old.size()) {
    bytes.replace(at, replacement.size(), replacement);
  }
  return bytes;
}

std::string_view bytes_of(const detail::ModuleAbi& abi) {
  return {reinterpret_cast<const char*>(&abi), sizeof abi};
}

TEST_F(ModuleFile, IsLoadedOnceForEachChangeHoweverItIsMade) {
  EXPECT_TRUE(polls(ModuleChange::none));
  write(game_build(2));
  EXPECT_TRUE(polls(ModuleChange::loaded));
  EXPECT_TRUE(polls(ModuleChange::none));
  expect_running(2, 101);

  std::filesystem::remove_all(folder);
  EXPECT_TRUE(polls(ModuleChange::none));
  EXPECT_TRUE(fails_with(host->load(), "No such file"));
  expect_running(2, 102);

  std::filesystem::create_directory(folder);
  std::ofstream{folder / "new", std::ios::binary} << game_build(3);
  std::filesystem::rename(folder / "new", file);
  EXPECT_TRUE(polls(ModuleChange::loaded));
  expect_running(3, 103);
  EXPECT_EQ(probe.loads, 3);
}

TEST_F(ModuleFile, IsLeftAloneWhileALinkerWritesIt) {
  const std::string_view next = game_build(2);
  std::ofstream linker{file, std::ios::binary};
  for (std::size_t at = 0, step = next.size() / 7; at < next.size(); at += step) {
    const Result<ModuleChange> change = host->poll();
    EXPECT_TRUE(!change || *change == ModuleChange::none);
    EXPECT_FALSE(host->load());
    expect_undisturbed();
    linker << next.substr(at, step) << std::flush;
  }
  linker.close();
  EXPECT_TRUE(polls(ModuleChange::loaded));
  expect_running(2, health + 1);
}

TEST_F(ModuleFile, IsLoadedWhenALinkerHasFilledItThroughAMapping) {
  const std::string& next = game_build(2);
  const int descriptor = open(file.c_str(), O_RDWR | O_TRUNC);
  ASSERT_EQ(ftruncate(descriptor, std::ssize(next)), 0);
  auto* mapping =
      static_cast<char*>(mmap(nullptr, next.size(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0));
  close(descriptor);
  // Every page is dirty from here on, so no later write changes the file's time.
  std::memset(mapping, 0, next.size());
  next.copy(mapping, next.size() / 2);
  EXPECT_FALSE(host->load());
  static_cast<void>(host->poll());
  expect_undisturbed();

  next.copy(mapping, next.size());
  munmap(mapping, next.size());
  EXPECT_TRUE(comes_true([&] { return polls(ModuleChange::loaded); }));
  expect_running(2, health + 1);
}

TEST_F(ModuleFile, ThatALinkerLeftUnfinishedIsRefused) {
  const std::string& next = game_build(2);
  const std::size_t size = next.size();
  for (const std::size_t written :
       {std::size_t{4}, std::size_t{64}, std::size_t{4096}, size / 3, size - 64, size - 1}) {
    SCOPED_TRACE(written);
    expect_refused(next.substr(0, written), "not a complete build");
    if (written < size - 1) {  // the last byte is zero anyway
      expect_refused(next.substr(0, written) + std::string(size - written, '\0'), "not a complete build");
      expect_refused(std::string(written, '\0') + next.substr(written), "not a complete build");
    }
  }
  expect_refused(std::string{next}.replace(4096, size - 16384, size - 16384, '\0'), "still blank");

  const std::size_t note = next.find(std::string_view{"\3\0\0\0GNU\0", 8});
  const auto id_size = static_cast<std::size_t>(static_cast<unsigned char>(next.at(note - 4)));
  expect_refused(std::string{next}.replace(note + 8, id_size, id_size, '\0'), "no build ID");

  write(next);
  EXPECT_TRUE(polls(ModuleChange::loaded));
}

TEST_F(ModuleFile, ThatIsNoModuleForThisHostIsRefusedWithTheCause) {
  const std::string& next = game_build(2);
  expect_refused("INPUT(libgame.so.1)", "not a 64-bit shared library");
  expect_refused(with_replaced(next, "weft_module_abi", "some"), "WEFT_MODULE");
  expect_refused(with_replaced(next, {"\0getenv\0", 8}, {"\0gotenv", 7}), "undefined symbol: gotenv");

  const auto with_abi = [&](std::uint32_t detail::ModuleAbi::* field) {
    detail::ModuleAbi other = detail::own_abi;
    other.*field += 1;
    return with_replaced(next, bytes_of(detail::own_abi), bytes_of(other));
  };
  expect_refused(with_abi(&detail::ModuleAbi::format), "another version of Weft");
  expect_refused(with_abi(&detail::ModuleAbi::sanitizers), "other sanitizers");
  expect_refused(with_abi(&detail::ModuleAbi::vector_size), "another standard library");
#if WEFT_TEST_STATIC
  expect_refused(with_replaced(next, detail::weft_build(), "9"), "built with Weft 9");
#endif
}

TEST_F(ModuleFile, LeavesNoLitterAndLetsADebuggerReadItsCopy) {
  ASSERT_TRUE(succeeds(load(2)));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder}, {}), 1);
  write("");
  Dl_info image{};
  ASSERT_NE(dladdr(probe.address, &image), 0);
  EXPECT_TRUE(std::string_view{image.dli_fname}.starts_with("/proc/" + std::to_string(getpid()) + "/"));
  const std::string copy = read_file(image.dli_fname);
  EXPECT_EQ(copy.size(), game_build(2).size());
  EXPECT_NE(copy.find(".symtab"), std::string::npos);
}

#if WEFT_TEST_STATIC
// In a process of its own, since the module's copy of Weft leaks what it made.
TEST(ModuleStartDeathTest, AStaticInitialiserThatUsesAWorldIsRefused) {
  const auto try_to_load = [] {
    setenv("WEFT_TEST_EARLY_WORLD", "1", 1);
    Scheduler scheduler{{.workers = 1}};
    World world;
    std::fputs(ModuleHost{world, scheduler, WEFT_TEST_GAME_1}.load().error().message.c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(try_to_load(), testing::ExitedWithCode(0), "static initialisers");
}
#endif

}  // namespace
}  // namespace weft::test
