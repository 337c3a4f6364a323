/// @file
/// Things chosen by name: what Dubbo's `ExtensionLoader` does, without the class path.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "poolbook/jdk/detail/checked_settings.hpp"

namespace poolbook::dubbo::detail {

template <class Extension>
class Registry {
 public:
  /// `kind` says in messages what the names stand for.
  explicit Registry(std::string kind) : kind_(std::move(kind)) {}

  void add(const std::string& name, Extension extension) {
    entries_[name] = jdk::detail::requireNonNull(std::move(extension), kind_ + " " + name);
  }

  [[nodiscard]] const Extension& get(std::string_view name) const {
    if (const auto found = entries_.find(name); found != entries_.end()) {
      return found->second;
    }
    std::string known;
    for (const std::string& each : names()) {
      known += (known.empty() ? "" : ", ") + each;
    }
    throw jdk::IllegalArgumentException("unknown " + kind_ + " '" + std::string(name) + "'; " +
                                        (known.empty() ? "none is registered" : "use " + known));
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& entry : entries_) {
      all.push_back(entry.first);
    }
    return all;
  }

 private:
  std::string kind_;
  std::map<std::string, Extension, std::less<>> entries_;
};

}  // namespace poolbook::dubbo::detail
