#include "bench/results.hpp"

#include <algorithm>
#include <utility>

namespace warpbook::bench {
namespace {

std::optional<double> whole_call_ratio(const Row& row, const Row& against) {
  if (!row.has_time() || !against.has_time() || against.size != row.size) return std::nullopt;
  return against.whole_call.median / row.whole_call.median;
}

}  // namespace

std::optional<double> ratio_of(const Row& row, const Row& against) {
  const bool comparable = against.role == Role::ceiling || against.size == row.size;
  if (!row.has_time() || !against.has_time() || !comparable) return std::nullopt;
  return row.rate / against.rate;
}

std::vector<Row> unfolded(const std::vector<Row>& rows) {
  std::vector<Row> all;
  for (Row row : rows) {
    for (const Row& same : row.on_earlier_problem)
      all.emplace_back(same).speed_up = std::exchange(row.speed_up, {});
    all.push_back(row);
  }
  return all;
}

void compare(Results& results) {
  std::vector<Row>& rows = results.rows;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const Row& before = rows[i - 1];
    const Row& same = rows[i].on_earlier_problem.empty() ? rows[i] : rows[i].on_earlier_problem[0];
    if (before.role == Role::stage && same.role == Role::stage && ratio_of(same, before))
      rows[i].speed_up = {before.time.median / same.time.median,
                          before.whole_call.median / same.whole_call.median};
  }
  for (const std::string& name : {results.lab->stages.back().name, lab::kTuned})
    for (const lab::Target& target : results.benchmark->targets) {
      const auto own = std::ranges::find(rows, name, &Row::name);
      if (own == rows.end() || name == target.against) continue;
      lab::Target asked = target;
      if (name != lab::kTuned) asked.ratio = 0;
      if (target.rate > 0) {
        const Row fixed{.role = Role::peer, .size = results.benchmark->size, .rate = target.rate};
        results.comparisons.push_back({name, asked, ratio_of(*own, fixed)});
      } else if (const auto against = std::ranges::find(rows, target.against, &Row::name);
                 against != rows.end()) {
        const auto ratio = target.whole_call ? whole_call_ratio : ratio_of;
        results.comparisons.push_back({name, asked, ratio(*own, *against)});
      }
    }
}

}  // namespace warpbook::bench
