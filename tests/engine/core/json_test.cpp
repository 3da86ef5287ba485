#include "engine/core/json.hpp"

#include "tests/catch.hpp"

namespace croupier {
namespace {

std::string nested(std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST_CASE("JSON that is broken or nests too deep is not parsed", "[core]") {
  CHECK(parse_json(nested(999)).has_value());
  CHECK_FALSE(parse_json(nested(1000)).has_value());
  CHECK_FALSE(parse_json(R"(["\\",)" + nested(100'000) + "]").has_value());
  CHECK_FALSE(parse_json("[1,").has_value());
}

TEST_CASE("brackets in a string are no nesting", "[core]") {
  const Json text = "\"" + nested(2000);
  CHECK(parse_json(json_text(text)).value() == text);
}

}  // namespace
}  // namespace croupier
