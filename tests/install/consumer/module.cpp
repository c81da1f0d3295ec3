#include <weft/ecs/world.hpp>
#include <weft/reload/module.hpp>

struct Game {
  explicit Game(const weft::ModuleContext& context) { context.world.create(); }
};

WEFT_MODULE(Game);
