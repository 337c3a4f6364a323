#include "poolbook/jdk/thread_factory.hpp"

#include <string>
#include <utility>

namespace poolbook::jdk {

ThreadNamer::ThreadNamer(sync::ThreadOptions options)
    : options_(std::move(options)), made_(std::make_shared<std::atomic<std::int64_t>>()) {}

sync::ThreadOptions ThreadNamer::next() const {
  sync::ThreadOptions options = options_;
  options.name += std::to_string(made_->fetch_add(1, std::memory_order_relaxed) + 1);
  return options;
}

ThreadFactory numberedThreadFactory(sync::ThreadOptions options) {
  return [namer = ThreadNamer(std::move(options))](sync::Thread::Body body) {
    return std::make_shared<sync::Thread>(namer.next(), std::move(body));
  };
}

ThreadFactory defaultThreadFactory() {
  static const ThreadNamer pools({.name = "pool-"});
  return numberedThreadFactory({.name = pools.next().name + "-thread-"});
}

}  // namespace poolbook::jdk
