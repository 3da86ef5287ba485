#include "kernels/catalogue.hpp"

#include "kernels/draws/family.hpp"

namespace croupier {

const Catalogue& built_in_games() {
  static const Catalogue catalogue{
      draws::family(),
  };
  return catalogue;
}

}  // namespace croupier
