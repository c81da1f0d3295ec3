#include <bit>
#include <filesystem>
#include <random>

#include "snapshot/files.hpp"
#include "snapshot/oddities.hpp"
#include "snapshot/support.hpp"

namespace weft::test {
namespace {

/// `members` follow the version, from line 2.
std::string world_with(std::string_view members) {
  return "{\"weft_format\": 1,\n" + std::string{members} + '}';
}

std::string resource_json(std::string_view type, std::string_view value) {
  return world_with(R"("resources": {")" + std::string{type} + "\": " + std::string{value} + '}');
}

std::string json_fixture(const char* name) {
  const Bytes bytes = *detail::read_whole_file(std::filesystem::path{WEFT_FIXTURES} / name, 1U << 20U);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

testing::AssertionResult has_text(const std::string& text, std::string_view part) {
  return testing::AssertionResult{text.find(part) != std::string::npos} << text;
}

TEST(Json, Version1IsWrittenAndReadAsEver) {
  World original;
  sample::fill(original);
  EXPECT_EQ(*export_json(original), json_fixture("version_1.json"));

  World world;
  ASSERT_TRUE(succeeds(import_json_file(world, WEFT_FIXTURES "/version_1.json")));
  EXPECT_EQ(*state_hash(world), *state_hash(original));
  EXPECT_EQ(world.entities(), original.entities());
  EXPECT_EQ(world.create(), original.create());
}

TEST(Json, KeepsAwkwardValuesToTheBit) {
  World original;
  odd::fill(original);
  const std::string text = *export_json(original);
  for (const char* part :
       {R"([0.1, 7.038531e-26, -0.0, 1e+10, 3.4028235e+38, 1e-45, "-Infinity", "NaN", "NaN:0xffc00123"])",
        R"(["-9223372036854775808", "9007199254740993", 9007199254740991])", R"({"hex": "fffe"})",
        R"("a\u0000b")", "\"\xef\xbf\xbd\"", R"("1v1")", R"("4294967295v2147483648")", "[null]"}) {
    EXPECT_TRUE(has_text(text, part)) << part;
  }
  World world;
  ASSERT_TRUE(succeeds(import_json(world, text)));
  EXPECT_EQ(*save(world), *save(original));
}

TEST(Json, KeepsRandomFloatsToTheBit) {
  std::mt19937_64 random{1};
  odd::Floats floats;
  for (int count = 0; count < 3'000; ++count) {
    floats.narrow.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
    floats.wide.push_back(std::bit_cast<double>(std::uint64_t{random()}));
  }
  World world;
  world.set_resource(std::move(floats));
  const std::uint64_t hash = *state_hash(world);
  ASSERT_TRUE(succeeds(import_json(world, *export_json(world))));
  EXPECT_EQ(*state_hash(world), hash);
}

TEST(Json, KeepsTheOrderOfAWorldThatHasSeenMuch) {
  std::mt19937 random{1};
  World original;
  Entities all(3'000);
  original.create_many(all, sample::Place{});
  for (int step = 0; step < 1'000; ++step) {
    Entity& entity = all[random() % all.size()];
    const Entity other = all[random() % all.size()];
    if (step % 5 == 0 || !original.alive(entity) || !original.alive(other)) {
      original.destroy(entity);
      entity = step % 2 == 0 ? original.create(sample::Target{other, 1}) : entity;
    } else {
      original.link(entity, other);
      static_cast<void>(original.set_parent(entity, other));
    }
  }
  World world;
  ASSERT_TRUE(succeeds(import_json(world, *export_json(original))));
  EXPECT_EQ(*save(world), *save(original));
}

TEST(Json, FillsInWhatAHandWrittenFileLeavesOut) {
  World world;
  ASSERT_TRUE(
      succeeds(import_json(world,
                           "\xef\xbb\xbf// A comment.\r\n{\r\n"
                           R"("entities": [{"components": {"sample::Target": {"who": 4}}, "children": [4, 0]},
                                                   {"id": "4v3"}, {"id": 0, "components": {"sample::Hero": {}}}],
                                      "retired": [3], "$schema": "any", "weft_format": 1.0})"
                           "\r\n")));
  const Entity unnamed = Entity::from_bits(0x1'0000'0001);
  const Entity first = Entity::from_bits(0x1'0000'0000);
  const Entity third = Entity::from_bits(0x5'0000'0004);
  ASSERT_EQ(world.size(), 3U);
  EXPECT_EQ(listed(world.children(unnamed)), (Entities{third, first}));
  EXPECT_EQ(world.get<sample::Target>(unnamed)->who, third);
  EXPECT_EQ(*world.get<sample::Hero>(first), sample::Hero{});
  EXPECT_TRUE(has_text(*export_json(world), "\"retired\": [\n    3\n  ]"));
  EXPECT_EQ(world.create().bits(), 0x3'0000'0002U);
  EXPECT_EQ(world.create().bits(), 0x1'0000'0005U);
}

TEST(Json, MatchesFieldsByNameAndReportsEachDroppedOneOnce) {
  std::vector<std::string> dropped;
  const LoadOptions options{.on_dropped_field = [&](std::string_view type, std::string_view field) {
    dropped.push_back(std::string{type} + ' ' + std::string{field});
  }};
  World world;
  ASSERT_TRUE(succeeds(import_json(world, world_with(R"("resources": {
    "odd::Mixed": {"distance": 5, "grid": [[1], [false, true, true]]},
    "sample::Asleep": {"depth": 3},
    "sample::Hero": {"path": [{"y": 1, "z": 2}, {"z": 3}], "home": {"z": 4},
                     "skills": {"branches": [{"old": 1, "branches": [{"old": 2}]}]}}})"),
                                   options)));
  EXPECT_EQ(dropped, (std::vector<std::string>{"odd::Mixed grid[][2...]", "sample::Asleep depth",
                                               "sample::Hero home.z", "sample::Hero path[].z",
                                               "sample::Hero skills.old"}));
  const odd::Mixed& mixed = *world.resource<odd::Mixed>();
  EXPECT_EQ(mixed.range, 5);
  EXPECT_TRUE(mixed.grid[0][0] && !mixed.grid[0][1] && mixed.grid[1][1]);
  EXPECT_EQ(world.resource<sample::Hero>()->path, (std::vector<sample::Place>{{0, 1}, {0, 0}}));
  EXPECT_EQ(world.resource<sample::Hero>()->title, "nobody");

  dropped.clear();
  ASSERT_TRUE(
      succeeds(import_json(world, resource_json("odd::Mixed", R"({"range": 2, "distance": 5})"), options)));
  EXPECT_EQ(world.resource<odd::Mixed>()->range, 2);
  EXPECT_EQ(dropped, std::vector<std::string>{"odd::Mixed distance"});
}

TEST(Json, TakesNumbersHoweverTheyAreSpelt) {
  World world;
  ASSERT_TRUE(succeeds(import_json(world, world_with(R"("resources": {
    "sample::Numbers": {"i32": 1e3, "u8": 2.0, "i8": true, "u64": 18446744073709551615, "f64": "NaN:0xffc00123"},
    "odd::Floats": {"narrow": [0.10000000000000001, 16777217, -1e-60, 0.01e-99999999999999999999, -0]}})"))));
  const sample::Numbers& numbers = *world.resource<sample::Numbers>();
  EXPECT_TRUE(numbers.i32 == 1000 && numbers.u8 == 2 && numbers.i8 == 1 && numbers.u64 == ~std::uint64_t{0});
  EXPECT_EQ(std::bit_cast<std::uint64_t>(numbers.f64), 0xfff8'0000'0000'0000U);
  EXPECT_TRUE(has_text(*export_json(world), "[0.1, 16777216, -0.0, 0, -0.0]"));
}

TEST(Json, NamesOrSkipsTheTypesThatItCannotDealWith) {
  World world;
  world.create(sample::Place{}, PlainSecret{});
  EXPECT_TRUE(fails_with(export_json(world), "PlainSecret has no WEFT_REFLECT"));
  EXPECT_FALSE(has_text(*export_json(world, skip_all), "PlainSecret"));

  const std::string text = world_with(R"("resources": {"Gone": 1}, "links": {"Lost": [[0, 1]]},
    "entities": [{"components": {"Gone": [], "sample::Place": {"x": 3}}}, {"components": {"Gone": {}}}])");
  EXPECT_TRUE(fails_with(import_json(world, text), "the type Gone is unknown"));
  std::string asked;
  int restores = 0;
  world.on_restore([&] { ++restores; });
  ASSERT_TRUE(succeeds(import_json(world, text, {.skip = [&](std::string_view type) {
                                     asked += type;
                                     return true;
                                   }})));
  EXPECT_EQ(asked, "GoneLost");
  EXPECT_EQ(world.size(), 2U);
  EXPECT_EQ(restores, 1);
}

TEST(Json, GoesToAFileAndBack) {
  const std::filesystem::path folder = WEFT_SCRATCH "/json";
  std::filesystem::create_directories(folder);
  World original;
  odd::fill(original);
  ASSERT_TRUE(succeeds(export_json_file(original, folder / "world.json")));
  World world;
  ASSERT_TRUE(succeeds(import_json_file(world, folder / "world.json")));
  EXPECT_EQ(*state_hash(world), *state_hash(original));
  EXPECT_TRUE(fails_with(import_json_file(world, folder / "absent.json"), "absent.json"));
  ASSERT_TRUE(succeeds(save_file(original, folder / "world.weft")));
  EXPECT_TRUE(fails_with(import_json_file(world, folder / "world.weft"), "world.weft: line 1"));
}

TEST(Json, NestsAsDeepAsASave) {
  World world;
  sample::Tree* leaf = &world.set_resource(sample::Tree{});
  for (int level = 0; level < 256; ++level) {
    leaf = &leaf->branches.emplace_back();
  }
  World copy;
  std::string text = *export_json(world);
  ASSERT_TRUE(succeeds(import_json(copy, text)));
  EXPECT_EQ(*state_hash(copy), *state_hash(world));

  leaf->branches.emplace_back();
  EXPECT_TRUE(fails_with(export_json(world), "sample::Tree: its values nest more than 256"));
  text.replace(text.find("\"branches\": []"), 14, "\"branches\": [{}]");
  EXPECT_TRUE(fails_with(import_json(copy, text), "nest more than 256"));
}

class JsonRefusal : public testing::Test {
 protected:
  JsonRefusal() {
    sample::fill(world);
    world.on_restore([] { ADD_FAILURE() << "an import that fails fires nothing"; });
    before = *save(world);
  }

  void TearDown() override { EXPECT_EQ(*save(world), before); }

  testing::AssertionResult says(std::string_view text, std::string_view cause) {
    return fails_with(import_json(world, text), cause);
  }

  World world;
  Bytes before;
};

TEST_F(JsonRefusal, MeetsWhatIsNotJson) {
  EXPECT_TRUE(says("", "it is empty"));
  EXPECT_TRUE(says("[-Infinity]", "column 3: NaN and Infinity must be in quotes"));
  EXPECT_TRUE(says("{\r\n\"\xc3\xa9\": [1,]}", "line 2, column 9: syntax error"));
  EXPECT_TRUE(says(world_with("\"free\": [1e999]"), "line 2, column 15: number overflow"));
  EXPECT_TRUE(says(world_with("\"free\": []") + " {}", "expected end of input"));
  EXPECT_TRUE(says(world_with("\"free\": []") + '\0' + "more", "line 2: it has a zero byte"));
  EXPECT_TRUE(says(resource_json("sample::Friend", "{\"name\": \"Zo\xeb\"}"), "ill-formed UTF-8"));
  EXPECT_TRUE(says(std::string(1'000'000, '['), "line 1, column 1025: it nests more than 1024 deep"));

  const std::string whole = *export_json(world);
  for (std::size_t size = 1; size < whole.size() - 1; size += 7) {
    ASSERT_TRUE(says(whole.substr(0, size), "column"));
  }
}

TEST_F(JsonRefusal, MeetsAKeyThatIsThereTwice) {
  EXPECT_TRUE(says(resource_json("sample::Place", "{\"x\": 1, \"y\": 2,\n\"\\u0078\": 3}"),
                   "line 3: the key \"x\" is there already, on line 2"));
  EXPECT_TRUE(says(world_with(R"("entities": [{}], "entities": [])"), "the key \"entities\""));
}

TEST_F(JsonRefusal, MeetsAnotherOutline) {
  EXPECT_TRUE(says("[]", "not a Weft world"));
  EXPECT_TRUE(says(R"({"weft_format": "1"})", "weft_format must be a whole number"));
  EXPECT_TRUE(says(R"({"things": 0, "weft_format": 2})", "format version 2"));
  EXPECT_TRUE(says(world_with(R"("entites": [])"), "line 2: entites is unknown; the keys here are"));
  EXPECT_TRUE(says(world_with(R"("entities": {})"), "entities must be an array, not an object"));
  EXPECT_TRUE(says(world_with(R"("entities": [{}, 3])"), "entities[1] must be an object, not 3"));
  EXPECT_TRUE(says(world_with(R"("entities": [{"parent": 0}])"), "entities[0].parent is unknown"));
}

TEST_F(JsonRefusal, MeetsEntitiesAndRelationsThatDoNotAddUp) {
  const auto entities = [](const char* list, const char* more = "") {
    return world_with(std::string{"\"entities\": ["} + list + ']' + more);
  };
  EXPECT_TRUE(says(entities(R"({"id": 1}, {"id": "1v2"})"), "entities[1].id uses the index 1 a second time"));
  EXPECT_TRUE(says(entities(R"({"id": 1})", R"(, "free": ["1v2"])"), "free[0] uses the index 1"));
  EXPECT_TRUE(says(entities("", R"(, "free": [1])"), "free[0] must be the next entity"));
  EXPECT_TRUE(says(entities(R"({"id": 400000000})"), "lower ids unused"));
  for (const std::string id :
       {"-1", "1.5", "null", R"("1")", R"("1v0")", R"("1v2147483649")", R"("4294967296v1")"}) {
    EXPECT_TRUE(says(entities(("{\"id\": " + id + '}').c_str()), "must be an entity")) << id;
  }
  EXPECT_TRUE(says(entities(R"({"components": {"sample::Target": {"who": 7}}})"),
                   "who is 7, and no entity has that id"));
  EXPECT_TRUE(says(entities(R"({"children": ["1v2"]}, {})"), "children[0] is \"1v2\", which is not alive"));
  EXPECT_TRUE(
      says(entities(R"({"children": [2]}, {"children": [2]}, {})"), "is 2, which is a child already"));
  EXPECT_TRUE(says(entities(R"({"children": [1]}, {"children": [0]})"), "cycle"));
  EXPECT_TRUE(says(entities("{}", R"(, "links": {"weft::Link": [[0]]})"), "array of two entities"));
  EXPECT_TRUE(says(entities("{}", R"(, "links": {"weft::Link": [[0, 0], [0, 0]]})"),
                   "weft::Link[1] cannot be imported"));
}

TEST_F(JsonRefusal, MeetsValuesOfAnotherKindAndNamesTheirPlace) {
  EXPECT_EQ(
      import_json(world, world_with("\"entities\": [{}, {\"components\": {\"sample::Hero\": {\"path\": [{},\n"
                                    "{\"x\": \"12\"\n}]}}}]"))
          .error()
          .message,
      "cannot import the JSON: line 3: entities[1].components.sample::Hero.path[1].x must be a number that "
      "float32 can hold, not \"12\"");
  for (const char* value :
       {R"({"u8": 256})", R"({"u32": -1})", R"({"i32": 1.5})", R"({"i32": "5"})", R"({"i32": null})",
        R"({"i64": 9007199254740993.0})", R"({"u64": 18446744073709551616})", R"({"flag": 2})",
        R"({"f64": "NaN:0x00000001"})", R"({"i8": "NaN"})", "[]"}) {
    EXPECT_TRUE(says(resource_json("sample::Numbers", value), "must be")) << value;
  }
  for (const char* value : {R"({"range": 1e39})", R"({"texts": [12]})", R"({"texts": [{"hex": "f"}]})",
                            R"({"texts": [{"hex": "zz"}]})", R"({"twice": [4]})", R"({"large": {}})"}) {
    EXPECT_TRUE(says(resource_json("odd::Mixed", value), " must ")) << value;
  }
  EXPECT_TRUE(says(resource_json("odd::Mixed", R"({"charge": 101})"), "charge was refused: a percentage"));
}

TEST_F(JsonRefusal, MeetsInputOverTheMemoryLimit) {
  std::string zeros = "[0";
  for (int count = 0; count < 5'000; ++count) {
    zeros += ",0";
  }
  for (const std::string& text :
       {resource_json("Skipped", zeros + ']'), world_with(R"("entities": [{"id": 50000}])")}) {
    EXPECT_TRUE(
        fails_with(import_json(world, text, {.skip = skip_all, .memory_limit = 100'000}), "more memory"));
  }
}

TEST(JsonSchema, DescribesEachTypeAndRefersOnlyToWhatItDefines) {
  const std::string schema = *json_schema();
  for (
      const char* part :
      {R"("sample::Tree": {"$ref": "#/$defs/sample::Tree"})",
       R"("branches": {"type": "array", "items": {"$ref": "#/$defs/sample::Tree"}})",
       R"("targets": {"type": "array", "minItems": 2, "maxItems": 2, "items": {"$ref": "#/$defs/sample::Target"}})",
       R"("title": {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/string"}]})",
       R"("sample::Hero.friends": {"type": "array", "items": {"$ref": "#/$defs/sample::Friend"}})",
       R"("sample::Asleep": {"type": "object", "additionalProperties": false})"}) {
    EXPECT_TRUE(has_text(schema, part)) << part;
  }
  EXPECT_FALSE(has_text(schema, "PlainSecret"));

  constexpr std::string_view reference = "\"#/$defs/";
  for (std::size_t at = schema.find(reference); at != std::string::npos; at = schema.find(reference, at)) {
    at += reference.size();
    const std::string name = schema.substr(at, schema.find('"', at) - at);
    EXPECT_NE(schema.find("\n    \"" + name + "\": {", schema.find("\"$defs\": {")), std::string::npos)
        << name;
  }
  // So it is JSON, with no key twice.
  World world;
  EXPECT_TRUE(fails_with(import_json(world, schema), "not a Weft world"));
}

}  // namespace
}  // namespace weft::test
