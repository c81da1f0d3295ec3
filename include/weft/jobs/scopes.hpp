// Rules that hold for a scope. Scopes nest, concern only the job that made them, and do nothing outside a
// job.
#pragma once

namespace weft {

/// Keeps the job on its thread until the scope ends. It may wait, and the worker runs other jobs meanwhile.
/// Use it around whatever is tied to a thread: a `thread_local`, an OS mutex, a graphics context.
class [[nodiscard]] PinScope {
 public:
  PinScope() noexcept;
  PinScope(const PinScope&) = delete;
  PinScope& operator=(const PinScope&) = delete;
  ~PinScope();
};

/// Forbids the job to suspend until the scope ends, so that it has its thread to itself, as recording a
/// command buffer requires. Suspending aborts in every build. Checked builds abort at any call that might
/// suspend.
class [[nodiscard]] RecordingScope {
 public:
  RecordingScope() noexcept;
  RecordingScope(const RecordingScope&) = delete;
  RecordingScope& operator=(const RecordingScope&) = delete;
  ~RecordingScope();
};

}  // namespace weft
