#include "poolbook/dubbo/pools/thread_pool_registry.hpp"

#include <utility>

#include "poolbook/dubbo/detail/text.hpp"

namespace poolbook::dubbo {

ThreadPoolRegistry::ThreadPoolRegistry() {
  add("fixed", fixedThreadPool);
  add("cached", cachedThreadPool);
  add("limited", limitedThreadPool);
  add("eager", eagerThreadPool);
}

void ThreadPoolRegistry::add(const std::string& name, ThreadPoolFactory factory) {
  pools_.add(name, std::move(factory));
}

void ThreadPoolRegistry::addListener(const std::string& name, ExhaustionListener listener) {
  listeners_.add(name, std::move(listener));
}

void ThreadPoolRegistry::setLogger(Logger logger) {
  logger_ = std::move(logger);
}

std::string ThreadPoolRegistry::poolNameOf(const Url& url) {
  const bool consumer = url.getParameter("side", "provider") == "consumer";
  return url.getParameter("threadpool", consumer ? "cached" : "fixed");
}

std::vector<std::string> ThreadPoolRegistry::listenerNamesOf(const Url& url) {
  const std::string list = url.getParameter("thread-pool-exhausted-listeners", "");
  const std::vector<std::string_view> names = detail::split(list, ",");
  return {names.begin(), names.end()};
}

Pool ThreadPoolRegistry::getExecutor(const Url& url) const {
  AbortPolicyWithReport policy(threadNameOf(url), url, logger_);
  for (const std::string& name : listenerNamesOf(url)) {
    policy.addThreadPoolExhaustedEventListener(listeners_.get(name));
  }
  return pools_.get(poolNameOf(url))(url, std::move(policy));
}

}  // namespace poolbook::dubbo
