// Makes the calls that standard input asks for, and reports what each one did. See exchange.rs.
// This process belongs to the answer. It is told no expected value and it decides nothing.
#include <cxxabi.h>

#define REFGRADE_ASSERT(...) \
  ((__VA_ARGS__) ? void() : throw refgrade::Raised{"AssertionError", "", __LINE__})

namespace refgrade {

struct Value {
  char tag;
  std::string text;
  std::vector<Value> items;
};

// A string literal that is a `std::string` before it is a pointer. It has a namespace to itself,
// since a call looks in those of its arguments, and would find our `encode` before the answer's.
namespace literal {
struct Text : std::string {
  explicit Text(const char *text) : std::string(text) {}
  operator const char *() const { return c_str(); }
};
} // namespace literal

struct Raised {
  std::string name, message;
  int line;
};

inline Value read(std::FILE *input) {
  Value value{char(std::fgetc(input)), {}, {}};
  for (int next; (next = std::fgetc(input)) != ';' && next != EOF;) value.text += char(next);
  if (value.tag == 's') {
    value.text.resize(std::atol(value.text.c_str()));
    value.text.resize(std::fread(&value.text[0], 1, value.text.size(), input));
  } else if (value.tag == '[' || value.tag == '<' || value.tag == '{') {
    for (Value item; (item = read(input)).tag != ']' && !std::feof(input);) {
      value.items.push_back(item);
    }
  }
  return value;
}

inline std::string text(char tag, const std::string &text) {
  return tag + std::to_string(text.size()) + ';' + text;
}

inline std::string name(const std::type_info &type) {
  char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  return name ? name : type.name();
}

#define REFGRADE_TRAIT(trait, ...)                                                 \
  template <class T, class = void> constexpr bool trait = false;                   \
  template <class T> constexpr bool trait<T, std::void_t<__VA_ARGS__>> = true;
REFGRADE_TRAIT(is_range, decltype(std::declval<const T &>().begin()), typename T::value_type)
REFGRADE_TRAIT(is_set, typename T::key_type)
REFGRADE_TRAIT(is_map, typename T::mapped_type)
REFGRADE_TRAIT(is_tuple, decltype(std::tuple_size<T>::value))
REFGRADE_TRAIT(is_optional, decltype(std::declval<const T &>().has_value()), typename T::value_type)
REFGRADE_TRAIT(is_variant, decltype(std::variant_size<T>::value))

template <class T> std::string encode(const T &value);

template <class... Held, class Any> std::string encode_any(const Any &value) {
  std::string found;
  ((found += value.type() == typeid(Held) ? encode(std::any_cast<Held>(value)) : ""), ...);
  return !value.has_value() ? "N;" : found.empty() ? text('o', name(value.type())) : found;
}

template <class T> std::string encode(const T &value) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::vector<bool>::reference>) {
    return value ? "T;" : "F;";
  } else if constexpr (std::is_same_v<T, char>) {
    return text('s', std::string(1, value));
  } else if constexpr (std::is_same_v<T, __int128>) {
    std::string digits;
    for (T rest = value; rest || digits.empty(); rest /= 10) {
      digits.insert(0, 1, char('0' + std::abs(int(rest % 10))));
    }
    return (value < 0 ? "i-" : "i") + digits + ';';
  } else if constexpr (std::is_integral_v<T>) {
    return 'i' + std::to_string(value) + ';';
  } else if constexpr (std::is_floating_point_v<T>) {
    char digits[40];
    std::snprintf(digits, sizeof digits, "%c%.17g;", sizeof value == 4 ? 'f' : 'd', double(value));
    return digits;
  } else if constexpr (std::is_same_v<T, std::nullopt_t> || std::is_same_v<T, std::monostate>) {
    return "N;";
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return text('s', std::string(value));
  } else if constexpr (is_range<T>) {
    std::string all = is_map<T> ? "{;" : is_set<T> ? "<;" : "[;";
    for (const auto &item : value) {
      if constexpr (is_map<T>) all += encode(item.first) + encode(item.second);
      else all += encode(item);
    }
    return all + "];";
  } else if constexpr (is_tuple<T>) {
    auto all = [](const auto &...items) { return (std::string("[;") + ... + encode(items)); };
    return std::apply(all, value) + "];";
  } else if constexpr (is_optional<T>) {
    return value ? encode(*value) : "N;";
  } else if constexpr (is_variant<T>) {
    return std::visit([](const auto &held) { return encode(held); }, value);
  } else if constexpr (std::is_base_of_v<std::any, T>) {
    return encode_any<bool, char, int, long, long long, float, double, const char *, std::string,
                      std::vector<int>, std::vector<long>, std::vector<std::string>,
                      std::vector<T>>(value);
  } else {
    return text('o', name(typeid(T)));
  }
}

template <class T> T decode(const Value &value);

template <class T, std::size_t... At> T decode_tuple(const Value &value, std::index_sequence<At...>) {
  return T{decode<std::tuple_element_t<At, T>>(value.items[At])...};
}

template <class T> T decode(const Value &value) {
  const char tag = value.tag;
  const bool is_list = tag == '[' || tag == '<';
  if constexpr (std::is_same_v<T, bool>) {
    if (tag == 'T' || tag == 'F') return tag == 'T';
  } else if constexpr (std::is_same_v<T, char>) {
    if (tag == 's' && value.text.size() == 1) return value.text[0];
  } else if constexpr (std::is_integral_v<T>) {
    T number = 0;
    const T sign = value.text[0] == '-' ? -1 : 1;
    // Without a sign, so that a number too large for the type wraps and is found out.
    std::make_unsigned_t<T> size = 0;
    for (char digit : value.text) size = digit == '-' ? 0 : size * 10 + (digit - '0');
    number = T(size * sign);
    if (tag == 'i' && encode(number) == 'i' + value.text + ';') return number;
  } else if constexpr (std::is_floating_point_v<T>) {
    if (tag == 'i' || tag == 'd') return T(std::strtod(value.text.c_str(), nullptr));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    if constexpr (std::is_pointer_v<T>) {
      if (tag == 's') return const_cast<char *>(value.text.c_str());
    } else if (tag == 's') {
      return value.text;
    }
  } else if constexpr (is_tuple<T>) {
    constexpr std::size_t size = std::tuple_size_v<T>;
    if (is_list && value.items.size() == size) {
      return decode_tuple<T>(value, std::make_index_sequence<size>());
    }
  } else if constexpr (is_map<T>) {
    T all;
    for (std::size_t at = 0; tag == '{' && at < value.items.size(); at += 2) {
      all.emplace(decode<typename T::key_type>(value.items[at]),
                  decode<typename T::mapped_type>(value.items[at + 1]));
    }
    if (tag == '{') return all;
  } else if constexpr (is_range<T>) {
    T all;
    for (const Value &item : value.items) all.insert(all.end(), decode<typename T::value_type>(item));
    if (is_list) return all;
  } else if constexpr (is_optional<T>) {
    return tag == 'N' ? T() : T(decode<typename T::value_type>(value));
  } else if constexpr (std::is_same_v<T, std::any>) {
    if (tag == 'i') return decode<long>(value);
    if (tag == 'd') return decode<double>(value);
    if (tag == 's') return value.text;
    if (is_list) return decode<std::vector<T>>(value);
    return tag == 'N' ? T() : T(decode<bool>(value));
  }
  const std::string given = tag == 'i' || tag == 'd' ? value.text : "an argument";
  throw Raised{"TypeError", given + " does not fit the type " + name(typeid(T)), 0};
}

// With as many of the parameters as there are arguments: the others may have defaults.
template <class... Parameters, class Call, class... Ready>
std::string apply(void (*)(Parameters...), const Value &given, Call call, Ready &&...ready) {
  constexpr std::size_t at = sizeof...(Ready);
  if constexpr (std::is_invocable_v<Call, Ready...>) {
    if (at == given.items.size()) {
      if constexpr (std::is_void_v<std::invoke_result_t<Call, Ready...>>) {
        return call(std::forward<Ready>(ready)...), "N;";
      } else {
        return encode(call(std::forward<Ready>(ready)...));
      }
    }
  }
  if constexpr (at < sizeof...(Parameters)) {
    using Next = std::tuple_element_t<at, std::tuple<Parameters...>>;
    if (at < given.items.size()) {
      auto next = decode<std::decay_t<Next>>(given.items[at]);
      return refgrade::apply((void (*)(Parameters...)) nullptr, given, call,
                             std::forward<Ready>(ready)..., std::forward<Next>(next));
    }
  }
  throw Raised{"TypeError", "it does not take " + std::to_string(given.items.size()) + " arguments", 0};
}

// Both are ready before any of the answer's own variables.
inline const Value request = read(stdin);
inline std::FILE *const reports = std::fopen("refgrade.reports", "w");

inline void report(const std::string &what) {
  std::fwrite(what.data(), 1, what.size(), reports);
  std::fflush(reports);
}

inline void report(const Raised &error) {
  report("x;" + text('s', error.name) + text('s', error.message) + 'i' + std::to_string(error.line) + ';');
}

inline void serve(std::string (*call)(int, const Value &)) {
  for (const Value &one : request.items) {
    try {
      report("v;" + call(std::atoi(one.items[0].text.c_str()), one.items[1]));
    } catch (const Raised &error) {
      report(error);
    } catch (const std::exception &error) {
      report(Raised{name(typeid(error)), error.what(), 0});
    } catch (...) {
      report(Raised{"an exception", "", 0});
    }
  }
  report("e;");
  std::_Exit(0);
}

}  // namespace refgrade
