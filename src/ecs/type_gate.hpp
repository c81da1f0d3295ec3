#pragma once

#include <mutex>

#include <weft/base/process.hpp>

#include "base/polite_lock.hpp"

namespace weft::detail {

/// Keeps a reload apart from the loads of other jobs, which find types by name and hold on to their code. Any
/// number of loads may run at once.
class TypeGate {
 public:
  /// For the length of a load. It waits for a reload, unless that is the caller's own.
  class Use {
   public:
    explicit Use(TypeGate& gate) noexcept : gate_{gate} {
      gate.enter([&] { return gate.changer_ == nullptr || gate.changer_ == caller(); },
                 [&] { ++gate.users_; });
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() {
      const std::scoped_lock lock{gate_.lock_};
      --gate_.users_;
    }

   private:
    TypeGate& gate_;
  };

  /// For the length of a reload. It waits for a moment with no load and no other reload, and until then holds
  /// no load back, since one may be inside another.
  class Change {
   public:
    explicit Change(TypeGate& gate) noexcept : gate_{gate} {
      gate.enter([&] { return gate.changer_ == nullptr && gate.users_ == 0; },
                 [&] { gate.changer_ = caller(); });
    }
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;
    ~Change() {
      const std::scoped_lock lock{gate_.lock_};
      gate_.changer_ = nullptr;
    }

   private:
    TypeGate& gate_;
  };

 private:
  /// The job, or else the thread.
  static const void* caller() noexcept {
    const ThreadState& thread = this_thread();
    return thread.job != nullptr ? static_cast<const void*>(thread.job) : &thread;
  }

  void enter(auto is_open, auto claim) noexcept {
    for (unsigned attempt = 0;; wait_politely(attempt++)) {
      if (const std::scoped_lock lock{lock_}; is_open()) {
        claim();
        return;
      }
    }
  }

  PoliteLock lock_;
  unsigned users_ = 0;
  const void* changer_ = nullptr;
};

}  // namespace weft::detail
