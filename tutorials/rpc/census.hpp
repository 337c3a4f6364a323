/// @file
/// Counts which kind of thread ran each kind of event.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "poolbook/dubbo/remoting.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::rpc {

/// Any thread may call it. A thread's kind is its name without the number, such as `io` or `pool`.
class Census {
 public:
  struct Tally {
    std::int64_t events = 0;
    std::int64_t threads = 0;  ///< How many different threads ran them.
  };

  /// By event, and then by kind of thread.
  using Table = std::map<std::string, std::map<std::string, Tally>>;

  /// Counts one `event` on the calling thread.
  void record(const std::string& event);

  [[nodiscard]] Table table() const;

 private:
  mutable std::mutex mutex_;
  Table table_;
  std::set<std::pair<std::string, std::shared_ptr<sync::Thread>>> seen_;
};

/// Sits just above a dispatcher, and so sees each event on the thread that the dispatcher chose.
std::shared_ptr<dubbo::ChannelHandler> counting(Census& census,
                                                std::shared_ptr<dubbo::ChannelHandler> handler);

}  // namespace poolbook::rpc
