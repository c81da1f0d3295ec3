#pragma once

#include <utility>

namespace weft::detail {

/// A doubly linked list through its elements' own `prev` and `next`. It owns nothing and is not thread-safe.
template <class T>
class List {
 public:
  constexpr List() noexcept = default;
  List(List&& other) noexcept
      : front_{std::exchange(other.front_, nullptr)}, back_{std::exchange(other.back_, nullptr)} {}

  bool empty() const noexcept { return front_ == nullptr; }
  T* front() const noexcept { return front_; }
  T* back() const noexcept { return back_; }

  void push_back(T& element) noexcept {
    element.prev = back_;
    element.next = nullptr;
    (back_ != nullptr ? back_->next : front_) = &element;
    back_ = &element;
  }

  void push_front(T& element) noexcept {
    element.prev = nullptr;
    element.next = front_;
    (front_ != nullptr ? front_->prev : back_) = &element;
    front_ = &element;
  }

  /// Moves all of `other` to the end.
  void append(List& other) noexcept {
    if (!other.empty()) {
      other.front_->prev = back_;
      (back_ != nullptr ? back_->next : front_) = std::exchange(other.front_, nullptr);
      back_ = std::exchange(other.back_, nullptr);
    }
  }

  void remove(T& element) noexcept {
    (element.prev != nullptr ? element.prev->next : front_) = element.next;
    (element.next != nullptr ? element.next->prev : back_) = element.prev;
  }

  /// Null when empty.
  T* pop_front() noexcept {
    T* element = front_;
    if (element != nullptr) {
      front_ = element->next;
      (front_ != nullptr ? front_->prev : back_) = nullptr;
    }
    return element;
  }

 private:
  T* front_ = nullptr;
  T* back_ = nullptr;
};

}  // namespace weft::detail
