#pragma once

#include <weft/ecs/type_context.hpp>

namespace weft::detail {

/// Registers the reflected types that have been waiting in this copy of Weft.
void drain_enrolments(TypeContext& context) noexcept;

}  // namespace weft::detail
