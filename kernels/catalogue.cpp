#include "kernels/catalogue.hpp"

#include "kernels/cards/family.hpp"
#include "kernels/dice/family.hpp"
#include "kernels/draws/family.hpp"
#include "kernels/mastermind/family.hpp"
#include "kernels/matches/family.hpp"
#include "kernels/monopoly/family.hpp"

namespace croupier {

const Catalogue& built_in_games() {
  static const Catalogue catalogue{
      cards::family(),       //
      draws::family(),       //
      dice::family(),        //
      matches::family(),     //
      monopoly::family(),    //
      mastermind::family(),  //
  };
  return catalogue;
}

}  // namespace croupier
