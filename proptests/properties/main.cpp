// Runs the properties from a fixed seed, so that everyone tests the same cases.
// Anything in RC_PARAMS overrides these defaults: RC_PARAMS="seed=7 max_success=5000".

#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

// NOLINTBEGIN(concurrency-mt-unsafe): there is only one thread so far.
int main(int argc, char** argv) {
  const char* chosen = std::getenv("RC_PARAMS");
  const std::string parameters =
      "seed=1 max_success=200 " + std::string(chosen != nullptr ? chosen : "");
  setenv("RC_PARAMS", parameters.c_str(), 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
// NOLINTEND(concurrency-mt-unsafe)
