// Input that is damaged, or that lies.
#include <initializer_list>

#include "snapshot/forgery.hpp"
#include "snapshot/support.hpp"

namespace weft::test {
namespace {

class Refusal : public testing::Test {
 protected:
  Refusal() {
    sample::fill(world);
    world.create(Census{});
    world.on_restore([] { ADD_FAILURE() << "a load that fails fires nothing"; });
    before = *save(world);
  }

  void TearDown() override {
    EXPECT_EQ(*save(world), before);
    EXPECT_EQ(Census::living, 1);
  }

  World world;
  Bytes before;
};

TEST_F(Refusal, MeetsEveryFlippedBitAndEveryTruncation) {
  for (const Bytes& whole : {before, *save(world, {.compression = Compression::lz4})}) {
    for (std::size_t place = 0; place < whole.size(); ++place) {
      Bytes damaged = whole;
      damaged[place] ^= std::byte{1} << place % 8;
      ASSERT_TRUE(fails_with(load(world, damaged), place < 8 ? "not a Weft save" : "damaged")) << place;
      ASSERT_TRUE(fails_with(load(world, std::span{whole}.first(place)), place == 0 ? "empty" : "truncated"));
    }
    Bytes longer = whole;
    longer.emplace_back();
    EXPECT_TRUE(fails_with(load(world, longer), "too long"));
  }
}

TEST_F(Refusal, MeetsABodyThatEndsEarlyOrLate) {
  Bytes body{before.begin() + header_size, before.end()};
  for (std::size_t size = 0; size < body.size(); ++size) {
    ASSERT_TRUE(fails_with(load(world, sealed(std::span{body}.first(size))), "claims more than it holds"))
        << size;
  }
  body.emplace_back();
  EXPECT_TRUE(fails_with(load(world, sealed(body)), "goes on after its end"));
}

TEST_F(Refusal, MeetsAHeaderThatLies) {
  const Bytes packed = *save(world, {.compression = Compression::lz4});
  const std::uint64_t size = before.size() - header_size;
  EXPECT_TRUE(fails_with(load(world, with_header_field(before, 8, 2U)), "format version 2"));
  EXPECT_TRUE(fails_with(load(world, with_header_field(before, 12, 7U)), "unknown compression 7"));
  EXPECT_TRUE(fails_with(load(world, with_header_field(before, 12, 1U)), "LZ4 data cannot be read"));
  EXPECT_TRUE(fails_with(load(world, with_header_field(packed, 16, size << 40U)), "claims more"));
  EXPECT_TRUE(fails_with(load(world, with_header_field(packed, 16, size + 1)), "another size"));
  EXPECT_TRUE(fails_with(load(world, with_header_field(packed, 16, size - 1)), "another size"));
}

TEST_F(Refusal, MeetsASaveOverTheMemoryLimit) {
  EXPECT_TRUE(
      fails_with(load(world, before, {.memory_limit = 50'000}), "more memory than the limit of 50000"));
}

/// A body written by hand from docs/save-format.md.
class Forged {
 public:
  Forged& words(std::initializer_list<std::uint32_t> values) {
    for (const std::uint32_t value : values) {
      for (unsigned shift = 0; shift < 32; shift += 8) {
        byte(static_cast<std::uint8_t>(value >> shift));
      }
    }
    return *this;
  }

  Forged& byte(auto value) {
    body_.push_back(static_cast<std::byte>(value));
    return *this;
  }

  Forged& text(std::string_view name) {
    words({static_cast<std::uint32_t>(name.size())});
    for (const char letter : name) {
      byte(letter);
    }
    return *this;
  }

  /// The entities 0, 1 and 2, with no types.
  Forged& three_entities() { return words({0, 0, 3, 0, 0, 1, 0, 3, 0, 1, 1, 1, 2, 1}); }

  /// After the layouts: no entities, and the start of a resource with layout 0.
  Forged& resource(std::string_view type) { return words({1}).text(type).words({0, 0, 0, 0, 0, 0, 0, 1, 0}); }

  /// The layouts of a structure with one field, whose own layout comes next.
  Forged& one_field(std::string_view name, std::uint32_t layouts = 2) {
    return words({layouts}).byte(TypeKind::structure).words({1}).text(name).words({1});
  }

  Result<void> load_into(World& world, const LoadOptions& options = {}) const {
    return load(world, sealed(body_), options);
  }

 private:
  Bytes body_;
};

TEST(Format, IsAsSpecified) {
  World world;
  ASSERT_TRUE(succeeds(Forged{}.three_entities().words({1, 2, 0, 0, 0}).load_into(world)));
  const Entities all = world.entities();
  EXPECT_EQ(world.parent(all[2]), all[0]);

  // Index 0 is retired, and 2 is reused before 1.
  ASSERT_TRUE(succeeds(Forged{}.words({0, 0, 0, 2, 2, 4, 1, 6, 1, 0, 0, 0, 0, 0}).load_into(world)));
  ASSERT_TRUE(succeeds(load(world, *save(world))));
  EXPECT_EQ(world.create().bits(), 0x5'0000'0002U);
  EXPECT_EQ(world.create().bits(), 0x7'0000'0001U);
  EXPECT_EQ(world.create().bits(), 0x1'0000'0003U);
}

TEST_F(Refusal, MeetsEntitiesThatDoNotAddUp) {
  const auto load_words = [&](std::initializer_list<std::uint32_t> words) {
    return Forged{}.words({0, 0}).words(words).words({0, 0, 0}).load_into(world);
  };
  EXPECT_TRUE(fails_with(load_words({0xffff'fff0, 0, 0, 0}), "claims more"));
  EXPECT_TRUE(fails_with(load_words({2, 0, 0, 1, 0, 2, 0, 1, 0, 1}), "index 0 is"));
  EXPECT_TRUE(fails_with(load_words({1, 0, 0, 1, 0, 1, 1, 1}), "index 1 is"));
  EXPECT_TRUE(fails_with(load_words({1, 0, 0, 1, 0, 1, 0, 2}), "index 0 is"));
  EXPECT_TRUE(fails_with(load_words({0, 1, 0, 3, 0, 0}), "index 0 is"));
  EXPECT_TRUE(fails_with(load_words({1, 1, 0, 2, 0, 1, 0, 1, 0, 1}), "index 0 is"));
  EXPECT_TRUE(fails_with(load_words({2, 0, 0, 1, 0, 1, 0, 1}), "fewer entities"));
  EXPECT_TRUE(fails_with(load_words({1, 0, 0, 1, 1, 5, 1, 0, 1}), "not in its list of types"));
}

TEST_F(Refusal, MeetsImpossibleRelations) {
  const auto three = [] { return Forged{}.three_entities(); };
  EXPECT_TRUE(fails_with(three().words({2, 0, 1, 1, 0, 0, 0}).load_into(world), "cycle"));
  EXPECT_TRUE(fails_with(three().words({1, 1, 1, 0, 0}).load_into(world), "cycle"));
  EXPECT_TRUE(fails_with(three().words({2, 0, 1, 0, 2, 0, 0}).load_into(world), "child twice"));
  EXPECT_TRUE(fails_with(three().words({1, 0, 3, 0, 0}).load_into(world), "index 3, which is not alive"));
  EXPECT_TRUE(fails_with(
      three().words({0, 1}).text("sample::Owes").words({2, 0, 1, 0, 1, 0}).load_into(world), "twice"));
}

TEST_F(Refusal, MeetsImpossibleValues) {
  EXPECT_TRUE(fails_with(
      Forged{}.one_field("flag").byte(TypeKind::boolean).resource("sample::Numbers").byte(2).load_into(world),
      "sample::Numbers.flag holds no possible boolean"));
  // An even generation would match a free record.
  EXPECT_TRUE(fails_with(Forged{}
                             .one_field("who")
                             .byte(TypeKind::entity)
                             .resource("sample::Target")
                             .words({1, 2})
                             .load_into(world),
                         "sample::Target.who holds no possible entity"));

  const auto tree = [] {
    return Forged{}.one_field("branches").byte(TypeKind::list).words({0}).resource("sample::Tree");
  };
  EXPECT_TRUE(fails_with(tree().words({0xffff'ffff}).load_into(world), "claims more"));
  Forged deep = tree();
  Forged deep_and_dropped =
      Forged{}.one_field("gone").byte(TypeKind::list).words({0}).resource("sample::Tree");
  for (int level = 0; level < 100'000; ++level) {
    deep.words({1});
    deep_and_dropped.words({1});
  }
  EXPECT_TRUE(fails_with(deep.load_into(world), "nest more than"));
  EXPECT_TRUE(fails_with(deep_and_dropped.load_into(world), "nest more than"));
  EXPECT_TRUE(fails_with(load(world, with_name(before, "b", "a")),
                         "sample::Hero.friends was refused: two friends have one name"));
}

TEST(Format, LoadsNoDeeperThanItSaves) {
  const auto tree_of = [](int levels) {
    Forged tree = Forged{}.one_field("branches").byte(TypeKind::list).words({0}).resource("sample::Tree");
    for (int level = 0; level < levels; ++level) {
      tree.words({1});
    }
    return tree.words({0});
  };
  World world;
  ASSERT_TRUE(succeeds(tree_of(256).load_into(world)));
  EXPECT_TRUE(succeeds(save(world)));
  EXPECT_TRUE(fails_with(tree_of(257).load_into(world), "nest more than 256"));
}

/// Stepping through each wrapper of each value would pass the limit on depth, long before it took minutes.
TEST(Format, SkipsWrappersThatTakeNoBytesInOneStep) {
  constexpr std::uint32_t wrappers = 5'000;
  Forged forged = Forged{}.one_field("gone", wrappers + 2);
  for (std::uint32_t index = 1; index <= wrappers; ++index) {
    (index % 2 == 0 ? forged.byte(TypeKind::array).words({1})
                    : forged.byte(TypeKind::structure).words({1}).text("inner"))
        .words({index + 1});
  }
  World world;
  EXPECT_TRUE(succeeds(forged.byte(TypeKind::string).resource("sample::Clock").text("abc").load_into(world)));
}

TEST_F(Refusal, CountsTextsLinksAndLayoutsAgainstTheMemoryLimit) {
  const LoadOptions options{.memory_limit = 200'000};
  World talker;
  talker.set_resource(sample::Friend{std::string(300'000, 'a'), {}});
  EXPECT_TRUE(fails_with(load(world, *save(talker), options), "more memory"));

  World crowd;
  Entities all(80);
  crowd.create_many(all);
  for (const Entity source : all) {
    for (const Entity target : all) {
      crowd.link(source, target);
    }
  }
  EXPECT_TRUE(fails_with(load(world, *save(crowd), options), "more memory"));

  const auto with_fields = [](std::uint32_t count) {
    Forged wide = Forged{}.words({2}).byte(TypeKind::structure).words({count});
    for (std::uint32_t field = 0; field < count; ++field) {
      wide.text("").words({1});
    }
    return wide.byte(TypeKind::uint8);
  };
  // The layout alone is too much, and then only the plan for reading it is.
  EXPECT_TRUE(fails_with(with_fields(10'000).words({0, 0, 0, 0, 0, 0, 0, 0}).load_into(world, options),
                         "more memory"));
  EXPECT_TRUE(fails_with(with_fields(2'000)
                             .words({1})
                             .text("sample::Clock")
                             .words({0, 0, 0, 0, 0, 0, 0, 0})
                             .load_into(world, options),
                         "more memory"));
}

TEST_F(Refusal, MeetsALayoutThatContainsItself) {
  EXPECT_TRUE(fails_with(Forged{}.one_field("x").byte(TypeKind::array).words({1, 0}).load_into(world),
                         "layout 1 describes no possible value"));
}

}  // namespace
}  // namespace weft::test
