#include "engine/core/rational.hpp"

#include "tests/catch.hpp"

namespace croupier {
namespace {

TEST_CASE("numbers are read exactly", "[core]") {
  CHECK(parse_rational("0.1") == fraction(1, 10));
  CHECK(parse_rational("-10/4") == fraction(-5, 2));
  CHECK(parse_rational("+2.5e9") == Rational(2'500'000'000));
  CHECK(parse_rational("1E-3") == fraction(1, 1000));
  CHECK(parse_rational("010") == Rational(10));
  CHECK(parse_rational(".5") == fraction(1, 2));
  for (const char* text : {"", "-", ".", "1/0", "1/-2", "1.5/2", "1e", "1e9999", "0x10", " 1"}) {
    CAPTURE(text);
    CHECK(!parse_rational(text));
  }
}

TEST_CASE("a fraction becomes the double that division gives", "[core]") {
  for (int above = -30; above <= 30; ++above) {
    for (int below = 1; below <= 30; ++below) {
      REQUIRE(to_double(fraction(above, below)) == static_cast<double>(above) / below);
    }
  }
}

TEST_CASE("128-bit integers convert with their sign", "[core]") {
  CHECK(to_integer(-1) == -1);
  CHECK(to_integer(-(Int128{1} << 100) + 5) == Integer(5 - (Integer(1) << 100)));
  CHECK(binomial(52, 26) == Integer("495918532948104"));
  CHECK(to_string(fraction(6, -4)) == "-3/2");
}

}  // namespace
}  // namespace croupier
