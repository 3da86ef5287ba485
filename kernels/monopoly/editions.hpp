#pragma once

#include "engine/core/json.hpp"

namespace croupier::monopoly {

// The keys `squares`, `chance` and `chest` of the printed games.
Json italian_edition();
Json us_edition();

}  // namespace croupier::monopoly
