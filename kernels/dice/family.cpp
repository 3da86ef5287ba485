#include "kernels/dice/family.hpp"

namespace croupier::dice {

Family family() { return {"dice", {}, nullptr}; }

}  // namespace croupier::dice
