#pragma once

#include <nlohmann/json.hpp>

namespace croupier {

/// Keys keep the order in which they were written, which is the order people read them in.
using Json = nlohmann::ordered_json;

}  // namespace croupier
