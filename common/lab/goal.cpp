#include "lab/goal.hpp"

#include <algorithm>

namespace warpbook::lab {
namespace {

double sum_of(const std::vector<sim::Counter>& wanted, const sim::Counters& counters) {
  double sum = 0;
  for (const sim::Counter counter : wanted) sum += static_cast<double>(counters[counter]);
  return sum;
}

std::optional<sim::SourceLine> busiest_line(const std::vector<sim::Counter>& wanted,
                                            const sim::Record& record) {
  const auto count = [&](const sim::LineProfile& line) { return sum_of(wanted, line.counters); };
  const auto busiest = std::ranges::max_element(record.lines, {}, count);
  if (busiest == record.lines.end() || count(*busiest) == 0) return std::nullopt;
  return busiest->where;
}

}  // namespace

Condition CountPerUnit::at_most(double value) const {
  return {.counters = counters,
          .unit = unit,
          .limit = {false, value},
          .reading = reading,
          .less = less};
}
Condition CountPerUnit::at_least(double value) const {
  return {
      .counters = counters, .unit = unit, .limit = {true, value}, .reading = reading, .less = less};
}

CountPerUnit Count::per(const Unit& unit) const { return {counters, unit, reading, less}; }

CountPerUnit Count::per(sim::Counter counter) const {
  return per({.name = std::string(sim::name_of(counter)), .counter = counter});
}

CountPerUnit Count::per_call() const {
  return per({"call", [](const Problem&) { return 1; }});
}

Count bytes_written() {
  Count written = count(sim::Counter::global_store_bytes);
  written.counters.insert(written.counters.end(), 4, sim::Counter::global_atomics);
  return written;
}

Count bytes_held() {
  const auto most = [](const sim::Record& run, const Answer&) {
    return static_cast<double>(run.most_held_bytes);
  };
  return {.reading = {"bytes of device memory held", most}};
}

Count reported(std::string name, std::function<double(const Answer&)> in_answer) {
  const auto found = [read = std::move(in_answer)](const sim::Record&, const Answer& answer) {
    return read(answer);
  };
  return {.reading = {std::move(name), found}};
}

const char* name_of(Measurement::Kind kind) {
  return std::array{"goal", "kept", "width", "floor"}[static_cast<std::size_t>(kind)];
}

std::string describe(const Bound& bound) {
  std::string text = bound.reading.name;
  for (auto next = bound.counters.begin(); next != bound.counters.end();) {
    const auto times = std::ranges::count(bound.counters, *next);
    text.append(text.empty() ? "" : " + ").append(times > 1 ? std::to_string(times) + " x " : "");
    text.append(sim::name_of(*next));
    next += times;
  }
  if (bound.less) text.append(" - ").append(sim::name_of(*bound.less));
  return text + " per " + bound.unit.name;
}

Measurement measure(const Bound& bound, const Problem& problem, const Answer& answer,
                    const sim::Record& record) {
  double counted =
      bound.reading.of ? bound.reading.of(record, answer) : sum_of(bound.counters, record.totals);
  if (bound.less) counted -= sum_of({*bound.less}, record.totals);
  const double units = bound.unit.counter ? sum_of({*bound.unit.counter}, record.totals)
                                          : bound.unit.in_problem(problem, answer);
  const double value = counted == 0 ? 0 : counted / units;
  return {
      .on_case = bound.on_case,
      .what = describe(bound),
      .value = value,
      .limit = bound.limit,
      .met = bound.limit.is_floor
                 ? value >= bound.limit.value || (units == 0 && !bound.unit.counter)
                 : value <= bound.limit.value,
      .advice = bound.advice,
      .line = busiest_line(bound.limit.is_floor ? std::vector{bound.unit.counter.value_or(
                                                      sim::Counter::warp_instructions)}
                                                : bound.counters,
                           record),
  };
}

}  // namespace warpbook::lab
