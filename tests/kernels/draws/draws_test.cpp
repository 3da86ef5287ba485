#include <fmt/ranges.h>

#include "engine/game/round.hpp"
#include "kernels/draws/family.hpp"
#include "kernels/draws/rules.hpp"
#include "tests/kernels/checks.hpp"
#include "tests/kernels/properties.hpp"
#include "tests/kernels/scripted_person.hpp"

namespace croupier::draws {
namespace {

using namespace checks;

std::shared_ptr<Game> make(const Sets& sets = {}) { return set_up({family()}, "draws", sets).game; }

TEST_CASE("the kernel gives the tallies of the plain rules") {
  CHECK(kernel_mismatch(*make()).empty());
  CHECK(verdict_after(*make(), 1'000'000) == "agrees");
  check_property(10, [] {
    RC_ASSERT(kernel_mismatch(*make({fmt::format("values={}", pick_list(1, 9, -5, 5))})).empty());
  });
}

}  // namespace
}  // namespace croupier::draws
