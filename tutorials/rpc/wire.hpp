/// @file
/// The wire format. It is a small one of our own, not Dubbo's.
///
///     bytes  0-1   2     3       4-11  12-15   16...
///            "pb"  kind  status  id    length  data
///
/// Numbers are big-endian. `kind` has bit 0 set in a request, bit 1 if it is two-way, and bit 2 in
/// a heartbeat.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "poolbook/dubbo/remoting.hpp"

namespace poolbook::rpc {

inline constexpr std::size_t kMaxDataBytes = std::size_t{1024} * 1024;

using Header = std::array<unsigned char, 16>;

/// A whole frame. @throws dubbo::RemotingException if the data is too long, or if the message is
/// neither a request nor a response.
std::string encode(const dubbo::Message& message);

/// How much data follows. @throws dubbo::RemotingException if it is not our header, or asks for
/// more than the limit. Nothing has been allocated by then.
std::size_t dataLengthOf(const Header& header);

dubbo::Message decode(const Header& header, std::string data);

}  // namespace poolbook::rpc
