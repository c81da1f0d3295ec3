#pragma once

namespace weft::detail::os {

/// From now on a fault in the guard of the calling thread's fiber stack ends the program with a message that
/// names the job. Other faults go to whatever handled them before.
void report_overflows_on_this_thread() noexcept;

}  // namespace weft::detail::os
