#include "bench/bench.hpp"

#include <algorithm>

#include "bench/entrant.hpp"
#include "bench/sizes.hpp"

namespace warpbook::bench {
namespace {

// A stage that asks for too much memory at any size should not drag the others down to nothing.
constexpr std::size_t kMostHalvings = 8;

// Times every entrant at no more than `limit`. With `may_shrink`, it gives up at the first that
// lacks device memory, and returns false.
bool time_within(std::size_t limit, bool may_shrink, std::vector<Entrant>& entrants,
                 const Plan& plan, Workloads& workloads) {
  workloads.erase(workloads.upper_bound(limit), workloads.end());
  for (Entrant& entrant : entrants) {
    const std::size_t size = std::min(entrant.full_size, limit);
    if (!entrant.is_built || (entrant.row.time.samples > 0 && entrant.row.size == size)) continue;
    entrant.row = time_entrant(entrant, size, plan, workloads);
    if (may_shrink && ran_out_of_memory(entrant.row)) return false;
  }
  return true;
}

// A stage that is wrong at one of the sizes tried loses its time.
std::optional<BreakEven> break_even_of(Entrant& stage, const Entrant& reference, const Plan& plan,
                                       Workloads& workloads) {
  const auto race = [&](std::size_t size) -> std::optional<Race> {
    const Row row = time_entrant(stage, size, plan, workloads);
    if (!row.has_time()) {
      stage.row = row;
      return std::nullopt;
    }
    const Row serial = time_entrant(reference, size, plan, workloads);
    return Race{size, row.whole_call.median, serial.whole_call.median};
  };
  std::optional<BreakEven> found = find_break_even(
      halvings(std::min(stage.row.size, reference.row.size), plan.benchmark->least_size), race);
  if (found) found->stage = stage.row.name;
  return found;
}

}  // namespace

Results run(const Plan& plan) {
  const lab::Benchmark& benchmark = *plan.benchmark;
  std::vector<Entrant> entrants = build_entrants(plan);
  Workloads workloads;
  Results results{.lab = plan.lab, .benchmark = &benchmark};

  std::vector<std::size_t> limits = halvings(benchmark.size, benchmark.least_size);
  limits.resize(std::min(limits.size(), kMostHalvings + 1));
  for (const std::size_t limit : limits) {
    if (time_within(limit, limit != limits.back(), entrants, plan, workloads)) break;
    results.was_shrunk = true;
  }

  const auto last_timed = std::find_if(entrants.rbegin(), entrants.rend(), [](const Entrant& each) {
    return each.row.role == Role::stage && each.row.has_time();
  });
  if (benchmark.least_size > 0 && last_timed != entrants.rend())
    results.break_even = break_even_of(*last_timed, entrants.front(), plan, workloads);

  for (const Entrant& entrant : entrants) results.rows.push_back(entrant.row);
  results.comparisons = compare(*plan.lab, benchmark, results.rows);
  return results;
}

}  // namespace warpbook::bench
