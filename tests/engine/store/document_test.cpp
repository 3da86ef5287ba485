#include "engine/store/document.hpp"

#include "tests/catch.hpp"

namespace croupier {
namespace {

TEST_CASE("a boolean is held to the range of the count that it stands for") {
  CHECK(read_count(true, 1) == 1);
  const Json lone_run = {{"runs", {{"only", {{"@index", true}}}}}};
  CHECK_THROWS_AS(ordered_groups(lone_run, "runs"), Malformed);
}

}  // namespace
}  // namespace croupier
