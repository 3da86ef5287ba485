#if CROUPIER_CATCH_VERSION >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests try the same cases on every run, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1", 0);
  return Catch::Session().run(argc, argv);
}
