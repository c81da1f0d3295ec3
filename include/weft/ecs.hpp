// Entities, components, queries and systems. The same program gives the same world on any number of workers.
#pragma once

#include <weft/ecs/commands.hpp>
#include <weft/ecs/entity.hpp>
#include <weft/ecs/query.hpp>
#include <weft/ecs/schedule.hpp>
#include <weft/ecs/type_context.hpp>
#include <weft/ecs/world.hpp>
