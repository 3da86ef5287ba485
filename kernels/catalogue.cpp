#include "kernels/catalogue.hpp"

namespace croupier {

const Catalogue& built_in_games() {
  static const Catalogue catalogue{};
  return catalogue;
}

}  // namespace croupier
