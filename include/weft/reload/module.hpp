// The module's side of a reload.
#pragma once

#include <weft/reload/detail/module_entry.hpp>

namespace weft {

class Level;
class Schedule;
class Scheduler;
class World;

/// What a host gives to its module. It outlives the module's object.
struct ModuleContext {
  World& world;
  Level* level;  ///< The owner of `world`, or null if the host has a bare World.
  Scheduler& scheduler;
  Schedule& schedule;  ///< For the module's systems. It starts empty, and ModuleHost::update() runs it.
};

}  // namespace weft

/// Makes a shared library a module. Write it once, outside any namespace, with a class whose constructor
/// takes a `const weft::ModuleContext&`. Both hooks run as jobs, with the world to themselves:
///
/// - The constructor is the load hook. It finds the state already migrated, adds systems, connects signals
///   and starts behaviours. It also runs after a refused reload, to start the old build again.
/// - The destructor is the unload hook. By then the module's jobs have ended, and its systems and handlers
///   have been removed. If a job would not end, the destructor is put off until it has, so a new object may
///   be made first.
///
/// The object does not survive a reload: keep state in reflected components and resources, and each Async in
/// the object. Static initialisers may not use worlds, jobs or fibers.
#define WEFT_MODULE(...)                                                               \
  extern "C" {                                                                         \
  WEFT_EXPORT extern const ::weft::detail::ModuleAbi weft_module_abi;                  \
  WEFT_EXPORT extern const ::weft::detail::ModuleEntry weft_module;                    \
  }                                                                                    \
  constinit const ::weft::detail::ModuleAbi weft_module_abi = ::weft::detail::own_abi; \
  constinit const ::weft::detail::ModuleEntry weft_module = ::weft::detail::module_entry<__VA_ARGS__>()
