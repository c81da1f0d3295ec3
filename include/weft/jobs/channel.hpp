#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <weft/base/check.hpp>
#include <weft/jobs/condition_variable.hpp>
#include <weft/jobs/mutex.hpp>

namespace weft {

/// How a Channel's call with a WaitLimit ended. Only with `ready` has a value gone in or come out.
enum class ChannelStatus : std::uint8_t { ready, timed_out, stopped, closed };

/// A first-in, first-out queue of a fixed capacity between any number of jobs and threads. Senders wait while
/// it is full, and receivers while it is empty. A value that was not sent is left as it was. Every call may
/// suspend, if only for a moment; a limit of zero time makes one a try.
template <std::move_constructible T>
class Channel {
 public:
  struct Received {
    ChannelStatus status;
    std::optional<T> value;
  };

  explicit Channel(std::size_t capacity) : slots_(capacity) {
    detail::check(capacity != 0, "a Channel needs a capacity of at least 1");
  }

  /// False if the channel is closed.
  template <std::convertible_to<T> U = T>
  bool send(U&& value) {
    return send(std::forward<U>(value), no_limit()) == ChannelStatus::ready;
  }

  template <std::convertible_to<T> U = T>
  [[nodiscard]] ChannelStatus send(U&& value, const WaitLimit& limit) {
    std::unique_lock lock{mutex_};
    const WaitStatus waited =
        not_full_.wait(lock, limit, [this] { return closed_ || size_ < slots_.size(); });
    if (closed_ || waited != WaitStatus::ready) {
      return why_not(waited);
    }
    const NotifyNext notify{*this};
    slots_[(front_ + size_) % slots_.size()].emplace(std::forward<U>(value));
    ++size_;
    return ChannelStatus::ready;
  }

  /// Nothing if the channel is closed and empty.
  [[nodiscard]] std::optional<T> receive() { return receive(no_limit()).value; }

  [[nodiscard]] Received receive(const WaitLimit& limit) {
    std::unique_lock lock{mutex_};
    const WaitStatus waited = not_empty_.wait(lock, limit, [this] { return closed_ || size_ != 0; });
    if (size_ == 0) {
      return {why_not(waited), std::nullopt};
    }
    const NotifyNext notify{*this};
    Received received{ChannelStatus::ready, std::move(slots_[front_])};
    slots_[front_].reset();
    front_ = (front_ + 1) % slots_.size();
    --size_;
    return received;
  }

  /// Ends all sends, now and later. What was sent before can still be received.
  void close() noexcept {
    const std::scoped_lock lock{mutex_};
    closed_ = true;
    not_full_.notify_all();
    not_empty_.notify_all();
  }

 private:
  /// Notifies by what is in the channel and not by what was done, so no turn is lost when moving a T throws.
  struct NotifyNext {
    Channel& channel;

    ~NotifyNext() {
      if (channel.size_ != 0) {
        channel.not_empty_.notify_one();
      }
      if (channel.size_ != channel.slots_.size()) {
        channel.not_full_.notify_one();
      }
    }
  };

  static WaitLimit no_limit() noexcept { return std::stop_token{}; }

  ChannelStatus why_not(WaitStatus waited) const noexcept {
    if (closed_) {
      return ChannelStatus::closed;
    }
    return waited == WaitStatus::stopped ? ChannelStatus::stopped : ChannelStatus::timed_out;
  }

  Mutex mutex_;
  ConditionVariable not_full_;
  ConditionVariable not_empty_;
  std::vector<std::optional<T>> slots_;
  std::size_t front_ = 0;
  std::size_t size_ = 0;
  bool closed_ = false;
};

}  // namespace weft
