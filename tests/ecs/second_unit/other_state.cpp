// A second source file with a private type named State. The first is types_test.cpp.
#include <weft/ecs.hpp>

namespace weft::test {
namespace {

struct State {
  int value;
};

}  // namespace

void add_other_state(World& world, Entity entity) { world.add(entity, State{2}); }

}  // namespace weft::test
