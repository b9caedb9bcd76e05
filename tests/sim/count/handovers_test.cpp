#include <map>

#include "sim/simulated.hpp"

namespace warpbook::test {
namespace {

using ByKernel = std::map<std::string, std::uint64_t>;

ByKernel counted(sim::Counter counter) {
  const profile::Simulation run =
      profile::simulate(compiled(sim_test_file("count/handovers.cu")), {});
  check_sound(run);
  ByKernel counts;
  for (const sim::Launch& launch : run.record.launches)
    counts[launch.kernel] = launch.counters[counter];
  return counts;
}

// Seven blocks run at once. Of those in a chain, the first waits for nobody and the second only for
// the first.
TEST_CASE("a wait is chained only if it is for a block that had to wait itself") {
  const ByKernel waits = counted(sim::Counter::chained_waits);
  CHECK(waits.at("chain") == 5);
  CHECK(waits.at("chain_with_unused_words") == 5);
  CHECK(waits.at("chain_in_a_function") == 5);
  CHECK(waits.at("chain_through_a_pointer") == 5);
  CHECK(waits.at("look_back") == 0);
  CHECK(waits.at("look_all_the_way") == 0);
  CHECK(waits.at("all_wait_for_a_slow_one") == 0);
}

TEST_CASE("a wait is early if it is for a block that has not started, which tickets rule out") {
  for (const auto& [kernel, waits] : counted(sim::Counter::early_waits))
    CHECK_MESSAGE((waits > 0) == (kernel == "look_back_by_index"), kernel);
}

TEST_CASE("every volatile load of a word but the first is a poll") {
  CHECK(counted(sim::Counter::polled_bytes).at("load_two_words") == 7 * sizeof(unsigned));
}

// The first of eight blocks has nothing to read.
TEST_CASE("a relay is a write after a read, and a ticket is none") {
  const ByKernel relays = counted(sim::Counter::relays);
  CHECK(relays.at("chain") == 7);
  CHECK(relays.at("look_back") == 7);
  CHECK(relays.at("look_all_the_way") == 0);
  CHECK(relays.at("all_wait_for_a_slow_one") == 0);
  CHECK(relays.at("look_and_draw_again") == 0);
}

}  // namespace
}  // namespace warpbook::test
