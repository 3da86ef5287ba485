#include "kernels/matches/family.hpp"

namespace croupier::matches {

Family family() { return {"matches", {}, nullptr}; }

}  // namespace croupier::matches
