#include "kernels/monopoly/family.hpp"

namespace croupier::monopoly {

Family family() { return {"monopoly", {}, nullptr}; }

}  // namespace croupier::monopoly
