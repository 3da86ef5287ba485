#include "tests/kernels/cards/helpers.hpp"

namespace croupier::cards {
namespace {

TEST_CASE("setting pay replaces the table, and setting a row changes only that") {
  CHECK(setup_of({"pay={pair=1.5, nothing=\"-10/3\"}"}).rules()["pay"].dump() ==
        R"({"pair":"3/2","nothing":"-10/3"})");
  CHECK(setup_of({"pay.Two-Pair=44"}).rules()["pay"].dump() ==
        R"({"four_of_a_kind":5082,"three_of_a_kind":50,"two_pair":44,"pair":3,"nothing":-10})");
}

TEST_CASE("a row that can never be paid is warned of") {
  const auto warnings = [](const Sets& sets) { return fmt::format("{}", setup_of(sets).warnings); };
  CHECK_THAT(warnings({"pay.three_of_a_kind=2"}),
             ContainsSubstring("pay.three_of_a_kind can never be paid: a hand that holds it"));
  CHECK_THAT(warnings({"pay.full_house=100"}), ContainsSubstring("no hand from this shoe"));
  CHECK_THAT(warnings({"ranks=3"}), ContainsSubstring("pay.nothing can never be paid"));
  CHECK_THAT(warnings({"pay={pair=1}"}), ContainsSubstring("gains 0"));
}

TEST_CASE("impossible decks and pay tables are refused with the cause") {
  const std::vector<std::pair<Sets, std::string>> cases{
      {{"ranks=1", "hand=5"}, "a hand of 5 is larger than the shoe of 4 cards"},
      {{"hand=1"}, "from 2 to 7"},
      {{"hand=8"}, "from 2 to 7"},
      {{"ranks=65"}, "from 1 to 64"},
      {{"suits=0"}, "suits: 0 is out of range"},
      {{"hands=0"}, "hands: 0 is out of range"},
      {{"pay.pair=1,5"}, "ambiguous"},
      {{"pay.pair=1/0"}, "not a number"},
      {{"pay.fluhs=4"}, "did you mean \"flush\"?"},
      {{"pay=3"}, "not a table"},
      {{"pay.pair=1e13", "hands=1e6"}, "pair is too large"},
  };
  for (const auto& [sets, cause] : cases) {
    CHECK_THAT(refusal_of([&given = sets] { make(given); }), ContainsSubstring(cause));
  }
}

}  // namespace
}  // namespace croupier::cards
