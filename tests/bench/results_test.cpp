#include "bench/results.hpp"

#include <doctest/doctest.h>

namespace warpbook::bench {
namespace {

TEST_CASE("a rate is compared with a peer's only at the same size, and with a ceiling at any") {
  const Row stage{.size = 100, .rate = 6};
  CHECK(ratio_of(stage, {.role = Role::peer, .size = 100, .rate = 4}) == 1.5);
  CHECK(ratio_of(stage, {.role = Role::ceiling, .size = 7, .rate = 12}) == 0.5);
  CHECK_FALSE(ratio_of(stage, {.role = Role::peer, .size = 200, .rate = 4}));
}

TEST_CASE("a tuned.cu with a wrong result meets no target") {
  const lab::Lab lab{.stages = {{"first"}, {"last"}}};
  const lab::Benchmark benchmark{.targets = {{"peer", 0.9}}};
  for (const lab::Status status : {lab::Status::passed, lab::Status::wrong_result}) {
    Results results{
        &lab,
        &benchmark,
        {{.name = lab::kTuned, .rate = 9}, {.name = "peer", .role = Role::peer, .rate = 10}}};
    results.rows[0].judgement.status = status;
    compare(results);
    CHECK(results.comparisons.at(0).met() == (status == lab::Status::passed));
  }
}

TEST_CASE("a fixed rate is a target that needs no row, and holds only at the full size") {
  const lab::Lab lab{.stages = {{"first"}, {"last"}}};
  const lab::Benchmark benchmark{.size = 100, .targets = {{.against = "fixed 8 B/s", .rate = 8}}};
  const auto comparison = [&](std::size_t size, double rate) {
    Results results{&lab, &benchmark, {{.name = lab::kTuned, .size = size, .rate = rate}}};
    compare(results);
    return results.comparisons.at(0);
  };
  CHECK(comparison(100, 10).ratio == 1.25);
  CHECK(comparison(100, 10).met());
  CHECK_FALSE(comparison(100, 7).met());
  CHECK_FALSE(comparison(50, 10).ratio);
}

TEST_CASE("a target for the whole call ignores device time, and needs the same size") {
  const lab::Lab lab{.stages = {{"first"}, {"last"}}};
  const lab::Benchmark benchmark{.targets = {{.against = "last", .ratio = 2, .whole_call = true}}};
  const auto comparison = [&](std::size_t size, double seconds) {
    Results results{&lab,
                    &benchmark,
                    {{.name = "last", .size = size, .whole_call = {12}, .rate = 1},
                     {.name = lab::kTuned, .size = 100, .whole_call = {seconds}, .rate = 5}}};
    compare(results);
    REQUIRE(results.comparisons.size() == 1);  // The last stage is not compared with itself.
    return results.comparisons[0];
  };
  CHECK(comparison(100, 4).ratio == 3);
  CHECK(comparison(100, 4).met());
  CHECK_FALSE(comparison(100, 8).met());
  CHECK_FALSE(comparison(50, 4).ratio);
}

TEST_CASE("a call's time splits into kernels, copies and the rest") {
  const profile::Spread whole = profile::spread_of(std::vector{12.0, 8.0, 9.0, 11.0});
  CHECK(whole.median == 10);
  const profile::Split split = split_of(whole, {.device = {3}, .kernels = {2}, .transfers = {4}});
  CHECK(split.kernels == 2);
  CHECK(split.copies == 5);
  CHECK(split.rest == 3);
}

}  // namespace
}  // namespace warpbook::bench
