// A level written by hand is imported, inspected and edited as a console would, and exported again.
#include <cstdio>
#include <string>
#include <vector>

#include <weft/snapshot.hpp>

struct Target {
  weft::Entity who;
  float range = 10;
};
WEFT_REFLECT(Target, who, range);

struct Turret {
  std::string name;
  std::vector<Target> targets;
};
WEFT_REFLECT(Turret, name, targets);

constexpr const char* level = R"({
  "weft_format": 1,
  "entities": [
    {"id": 1},
    {"components": {"Turret": {"name": "north", "targets": [{"who": 1}]}}}
  ]
})";

namespace {

void print_numbers(const weft::ValueView& value) {
  if (const weft::Result<double> number = value.get<double>()) {
    std::printf("%s = %g\n", value.path().c_str(), *number);
  } else if (const weft::Result<std::vector<weft::ValueView>> parts = value.parts()) {
    for (const weft::ValueView& part : *parts) {
      print_numbers(part);
    }
  }
}

}  // namespace

int main() {
  weft::World world;
  if (const weft::Result<void> imported = weft::import_json(world, level); !imported) {
    std::printf("%s\n", imported.error().message.c_str());
    return 1;
  }
  const weft::Entity selected = world.entities().back();

  const weft::ValueEditor turret = weft::ValueEditor::component(world, selected, "Turret");
  if (const weft::Result<void> set = turret.at("targets[0].range").set(12.5); !set) {
    std::printf("%s\n", set.error().message.c_str());
  }
  print_numbers(turret);

  const weft::Result<std::string> text = weft::export_json(world);
  std::printf("%s", text ? text->c_str() : text.error().message.c_str());
  return text && world.get<Turret>(selected)->targets[0].range == 12.5F ? 0 : 1;
}
