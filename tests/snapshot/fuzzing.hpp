// What must hold for any input to the readers. programs/fuzzer.cpp and fuzz_test.cpp supply the inputs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "snapshot/forgery.hpp"
#include "snapshot/oddities.hpp"

namespace weft::test::fuzzing {

using Input = std::vector<std::byte>;

/// The first byte of an input says what the rest is, and its top bit whether to skip unknown types.
enum class Form : std::uint8_t {
  whole_save,
  body,
  body_to_compress,
  compressed_body,  ///< After two bytes that give its unpacked size.
  json,
};

inline constexpr unsigned form_count = 5;
inline constexpr unsigned skip_bit = 0x80;

inline Input save_from(Form form, std::span<const std::byte> rest) {
  if (form == Form::whole_save) {
    return {rest.begin(), rest.end()};
  }
  if (form != Form::compressed_body) {
    return sealed(rest, form == Form::body ? Compression::none : Compression::lz4);
  }
  detail::ByteReader in{rest};
  const std::uint64_t size = in.get<std::uint16_t>();
  return with_header_field(with_header_field(sealed(in.take(in.left())), 12, 1U), 16, size);
}

/// Loads it into a new world, both ways.
inline Result<void> check_round_trips(const World& world) {
  const Result<std::uint64_t> hash = state_hash(world);
  const Result<Input> saved = save(world);
  const Result<std::string> text = export_json(world);
  if (!hash || !saved || !text) {
    return Error{"what was accepted cannot be hashed, saved or exported"};
  }
  World copy;
  if (Result<void> loaded = load(copy, *saved); !loaded || *state_hash(copy) != *hash) {
    return loaded ? Error{"its save loads to another hash"} : loaded;
  }
  if (Result<void> imported = import_json(copy, *text); !imported || *state_hash(copy) != *hash) {
    return imported ? Error{"its JSON imports to another hash"} : imported;
  }
  return {};
}

inline bool has_sound_relations(const World& world, Entity entity) {
  bool is_sound = world.alive(entity);
  for (const Entity child : world.children(entity)) {
    is_sound = is_sound && world.parent(child) == entity;
  }
  for (const Entity ancestor : world.ancestors(entity)) {
    is_sound = is_sound && world.alive(ancestor) && ancestor != entity;
  }
  for (const Entity target : world.targets<sample::Owes>(entity)) {
    is_sound = is_sound && world.linked<sample::Owes>(entity, target);
  }
  for (const Entity source : world.sources(entity)) {
    is_sound = is_sound && world.linked(source, entity);
  }
  return is_sound;
}

/// Walks it, and then takes it apart.
inline Result<void> check_use(World& world) {
  const std::vector<Entity> entities = world.entities();
  for (const Entity entity : entities) {
    if (!has_sound_relations(world, entity)) {
      return Error{"its relations disagree"};
    }
    for (const TypeInfo* type : world.components_of(entity)) {
      if (const auto parts = ValueView::component(world, entity, type->name).parts(); !parts) {
        return parts.error();
      }
    }
  }
  const Entity added = world.create(sample::Place{});
  if (world.size() != entities.size() + 1 ||
      std::ranges::count(entities, added.index(), &Entity::index) != 0) {
    return Error{"its entities do not add up"};
  }
  world.destroy_many(entities);
  return world.entities() == std::vector{added} ? Result<void>{} : Error{"its entities cannot be destroyed"};
}

/// Whether the input was accepted, or else the promise that it broke.
inline Result<bool> try_input(std::span<const std::byte> input) {
  if (input.empty()) {
    return false;
  }
  const auto first = std::to_integer<unsigned>(input.front());
  const auto form = static_cast<Form>((first & ~skip_bit) % form_count);
  const std::span<const std::byte> rest = input.subspan(1);

  World world;
  world.set_resource(sample::Clock{7});
  const Entity parent = world.create(sample::Friend{"a name that is too long to lie in the string", {}});
  static_cast<void>(world.set_parent(world.create(), parent));
  static const std::uint64_t before = *state_hash(world);
  int heard = 0;
  world.on_restore([&] { ++heard; });

  bool has_dropped = false;
  const LoadOptions options{.skip = [&](std::string_view /*type*/) { return (first & skip_bit) != 0; },
                            .on_dropped_field = [&](auto /*type*/, auto /*field*/) { has_dropped = true; },
                            .memory_limit = std::uint64_t{1} << 20U};
  const Result<void> read =
      form == Form::json
          ? import_json(world, {reinterpret_cast<const char*>(rest.data()), rest.size()}, options)
          : load(world, save_from(form, rest), options);
  if (!read) {
    if (heard != 0 || has_dropped || *state_hash(world) != before) {
      return Error{"a refusal had an effect: " + read.error().message};
    }
    return false;
  }
  Result<void> checked = heard == 1 ? check_round_trips(world) : Error{"on_restore did not fire once"};
  checked = checked ? check_use(world) : checked;
  return checked ? Result<bool>{true} : checked.error();
}

/// Sound inputs of every form.
inline std::vector<Input> seeds() {
  std::vector<Input> found;
  const auto add = [&](Form form, std::span<const std::byte> rest) {
    Input& input = found.emplace_back(rest.begin(), rest.end());
    input.insert(input.begin(), static_cast<std::byte>(form));
  };
  for (const auto fill : {sample::fill, odd::fill}) {
    World world;
    fill(world);
    const Input saved = *save(world);
    const std::span body = std::span{saved}.subspan(header_size);
    Input packed = *save(world, {.compression = Compression::lz4});
    add(Form::whole_save, saved);
    add(Form::whole_save, packed);
    add(Form::body, body);
    add(Form::body_to_compress, body);
    packed[header_size - 2] = static_cast<std::byte>(body.size());
    packed[header_size - 1] = static_cast<std::byte>(body.size() >> 8U);
    add(Form::compressed_body, std::span{packed}.subspan(header_size - 2));
    const std::string text = *export_json(world);
    add(Form::json, std::as_bytes(std::span{text}));
  }
  constexpr std::string_view by_hand = R"({"weft_format": 1, "retired": [2], "entities": [{"children": [4]},
{"id": 4, "components": {"odd::Mixed": {"distance": 1e-60, "grid": [[1], [], 3], "gone": {}}}}]} // The end.)";
  add(Form::json, std::as_bytes(std::span{by_hand}));
  return found;
}

}  // namespace weft::test::fuzzing
