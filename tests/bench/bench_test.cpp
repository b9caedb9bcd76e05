#include "bench/bench.hpp"

#include <nlohmann/json.hpp>

#include "report/bench_json.hpp"
#include "report/terminal.hpp"
#include "support/driver.hpp"
#include "support/stand_in_clock.hpp"

namespace warpbook::bench {
namespace {

TEST_CASE("a benchmark gives each program's rate, and holds tuned.cu against its targets") {
  const lab::Lab small = testing::small_reduce();
  const auto solution = [&](int index) { return stage_file(small, index, lab::Tree::solutions); };
  lab::StageFile wrong = stage_file(small, 1, lab::Tree::labs);
  wrong.source.replace_filename("faults/two_at_once.cu");
  const std::map<std::string, double> seconds{{"v0_naive", 8e-6},     {"two_at_once", 1e-9},
                                              {"v4_optimized", 2e-6}, {"tuned", 1e-6},
                                              {"v3_shuffle", 3e-6},   {"copy", 1e-4}};
  const Results results = run({.lab = &small,
                               .benchmark = &small.benchmarks.front(),
                               .stages = {wrong, solution(0), solution(4), tuned_file(small)},
                               .gpu = testing::kStandInGpu,
                               .timer = testing::stand_in_clock([&](const auto& program) {
                                 return seconds.at(program.source.stem());
                               })});

  REQUIRE(results.rows.size() == 7);
  CHECK(results.rows[0].role == Role::reference);
  CHECK(results.rows[0].has_time());
  CHECK_FALSE(results.rows[1].has_time());
  CHECK(results.rows[2].size == 1024);
  CHECK(results.rows[2].rate == doctest::Approx(4096 / 8e-6));
  CHECK_FALSE(results.rows[2].speed_up);
  CHECK(results.rows[3].rate == doctest::Approx(16384 / 2e-6));
  CHECK(results.rows[3].whole_call.median == 4e-6);
  CHECK(results.rows[3].on_earlier_problem.at(0).size == 1024);
  CHECK(results.rows[3].speed_up.value().time == doctest::Approx(4));
  CHECK(results.rows[4].on_earlier_problem.empty());
  CHECK(results.rows[4].speed_up.value().time == doctest::Approx(2));
  CHECK(results.rows[6].rate == doctest::Approx(1e10));
  testing::check_shows(
      report::describe(results),
      {"v4_optimized runs at 1.50x the rate of: CUB\n",
       "tuned runs at 3.00x the rate of: CUB (target 1x, met)",
       "tuned with its copies runs at 2.00x the rate of: v4_optimized (target 2x, met)"});
  const auto comparisons = report::to_json(results)["comparisons"];
  const auto with_v4 = std::find_if(comparisons.begin(), comparisons.end(), [](const auto& each) {
    return each["against"] == "v4_optimized";
  });
  REQUIRE(with_v4 != comparisons.end());
  CHECK(with_v4->dump() ==
        R"({"stage":"tuned","against":"v4_optimized","whole_call":true,"ratio":2.0,"target":2.0,)"
        R"("met":true})");
}

}  // namespace
}  // namespace warpbook::bench
