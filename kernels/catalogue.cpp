#include "kernels/catalogue.hpp"

#include "kernels/cards/family.hpp"
#include "kernels/draws/family.hpp"

namespace croupier {

const Catalogue& built_in_games() {
  static const Catalogue catalogue{
      cards::family(),
      draws::family(),
  };
  return catalogue;
}

}  // namespace croupier
