#include "poolbook/spec/dispatch.hpp"

#include <array>

namespace poolbook::spec {

namespace {

Lane laneOf(Dispatcher dispatcher, Event event) {
  using enum Lane;
  using Row = std::array<Lane, kNames<Dispatcher>.size()>;
  // clang-format off
  constexpr std::array<Row, kNames<Event>.size()> kRouting{{
    // all           direct  message         execution connection
    {Pool,           Io,     Io,             Io,       Connection},      // connected
    {Pool,           Io,     Io,             Io,       Connection},      // disconnected
    {Pool,           Io,     Pool,           Pool,     Pool},            // two-way request
    {Pool,           Io,     Pool,           Pool,     Pool},            // one-way request
    {Caller,         Caller, Caller,         Caller,   Caller},          // synchronous response
    {FutureExecutor, Io,     FutureExecutor, Io,       FutureExecutor},  // asynchronous response
    {Pool,           Io,     Pool,           Io,       Pool},            // stray response
    {Pool,           Io,     Pool,           Io,       Pool},            // other message
    {Pool,           Io,     Io,             Io,       Pool},            // caught
    {Io,             Io,     Io,             Io,       Io},              // sent
  }};
  // clang-format on
  return kRouting.at(static_cast<std::size_t>(event)).at(static_cast<std::size_t>(dispatcher));
}

}  // namespace

Delivery deliveryOf(Dispatcher dispatcher, Event event, bool full) {
  const Lane lane = laneOf(dispatcher, event);
  if (!full || (lane != Lane::Pool && lane != Lane::FutureExecutor)) {
    return {.lane = lane};
  }
  const bool request = event == Event::TwoWayRequest || event == Event::OneWayRequest;
  return {.lane = Lane::Nowhere,
          .repliesExhausted = event == Event::TwoWayRequest,
          .throws = !request || dispatcher == Dispatcher::Execution};
}

}  // namespace poolbook::spec
