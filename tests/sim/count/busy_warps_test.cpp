#include <map>

#include "sim/simulated.hpp"

namespace warpbook::test {
namespace {

TEST_CASE("work that goes by tickets is as wide as the warps that would get some on a card") {
  const profile::Simulation run =
      profile::simulate(compiled(sim_test_file("count/busy_warps.cu")), {});
  check_sound(run);
  std::map<std::string, double> busy;
  for (const sim::Launch& launch : run.record.launches) busy[launch.kernel] = launch.busy_warps;
  const auto about = [](double warps) { return doctest::Approx(warps).epsilon(0.05); };
  CHECK(busy.at("by_index") == about(256));
  CHECK(busy.at("blocks_draw") == about(256));
  CHECK(busy.at("warps_draw") == about(256));
  CHECK(busy.at("two_pieces") < 9);
  CHECK(busy.at("one_block_draws") == about(4));
}

}  // namespace
}  // namespace warpbook::test
