// Boost's `any`, as the standard library has it.
#pragma once
#include <any>

namespace boost {
struct any : std::any {
  any() = default;
  template <class T, class = std::enable_if_t<!std::is_base_of_v<std::any, std::decay_t<T>>>>
  any(T &&value) : std::any(std::forward<T>(value)) {}
  bool empty() const { return !has_value(); }
  void clear() { reset(); }
};
using std::any_cast;
using std::bad_any_cast;
}  // namespace boost
