#include "kernels/mastermind/family.hpp"

namespace croupier::mastermind {

Family family() { return {"mastermind", {}, nullptr}; }

}  // namespace croupier::mastermind
