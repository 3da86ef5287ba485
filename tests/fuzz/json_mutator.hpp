#pragma once

#include "engine/core/json.hpp"

namespace croupier {

/// Changes one part of a value and leaves it JSON, which hardly any change of its bytes would.
void mutate_json(Json& value, unsigned seed);

}  // namespace croupier
