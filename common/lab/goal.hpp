// A goal: bounds on the simulator's counts, per unit of work, that show a technique was applied.
// A bound is a sentence, and advice for when it is missed:
//
//   {count(global_atomics, shared_atomics).per(kValue).at_most(2).on("narrow"), "What to try."}
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lab/erased.hpp"
#include "sim/record.hpp"

namespace warpbook::lab {

struct Unit {
  std::string name;  // Read after "per": "point and iteration".
  Amount in_problem;
  std::optional<sim::Counter> counter;  // In its place, for the ratio of two counts.
};

struct Limit {
  bool is_floor = false;
  double value = 0;
};

// A figure of the whole run that is no sum over its lines, such as a peak.
struct Reading {
  std::string name;
  std::function<double(const sim::Record&, const Answer&)> of;
};

struct Condition {
  std::vector<sim::Counter> counters;  // Summed.
  Unit unit;
  Limit limit;
  std::string on_case;  // Empty for the lab's profile case.

  bool is_on_every_case = false;     // For a floor.
  Reading reading;                   // If set, it takes the place of the counters.
  std::optional<sim::Counter> less;  // A part of the sum that is left out.

  Condition on(const char* case_name) const {
    return {counters, unit, limit, case_name, false, reading, less};
  }
  Condition on_every_case() const { return {counters, unit, limit, on_case, true, reading, less}; }
};

struct Bound : Condition {
  std::string advice;
};

struct CountPerUnit {
  std::vector<sim::Counter> counters;
  Unit unit;
  Reading reading;
  std::optional<sim::Counter> less;

  Condition at_most(double value) const;
  Condition at_least(double value) const;
};

struct Count {
  std::vector<sim::Counter> counters;
  Reading reading;
  std::optional<sim::Counter> less;

  Count without(sim::Counter part) const { return {counters, reading, part}; }
  CountPerUnit per(const Unit& unit) const;
  CountPerUnit per(sim::Counter counter) const;
  CountPerUnit per_call() const;
};

Count count(std::same_as<sim::Counter> auto... counters) { return {{counters...}}; }

// Stores, and 4 bytes for each atomic.
Count bytes_written();

// The most device and managed memory that the stage holds at any download.
Count bytes_held();

// What the lab's caller has found out about the stage, and has put into its Output.
Count reported(std::string name, std::function<double(const Answer&)> in_answer);

// A bound may be this much worse on the case's other size, and a floor on a case with no bounds.
inline constexpr double kResizedSlack = 1.5;
inline constexpr double kOtherCasesSlack = 2;
inline constexpr std::size_t kTrivialCaseBytes = 64;  // No floor holds on so little input.

// The warps that a stage has to keep busy on a problem that fills a card, in each launch that matters.
struct Width {
  double warps = 512;   // About one for each scheduler of an H100.
  std::string on_case;  // One that is like that problem. Empty for the lab's profile case.
};
inline constexpr double kShareThatMatters = 0.1;  // Of the case's instructions.
inline constexpr const char* kWidthName = "busy warps in the narrowest launch that matters";

struct Measurement {
  enum class Kind : char { goal, kept, width, floor };

  std::string on_case;
  std::string what;  // "memcpy_bytes per byte of input"
  double value = 0;
  Limit limit;
  bool met = false;
  std::string advice;
  // The line that adds most to the count. For a floor, the line that executes most.
  std::optional<sim::SourceLine> line;
  Kind kind = Kind::goal;
  std::string scaled_to;  // The problem whose launches have widened those of the case.
};

const char* name_of(Measurement::Kind kind);

std::string describe(const Bound& bound);  // As Measurement::what.
Measurement measure(const Bound& bound, const Problem& problem, const Answer& answer,
                    const sim::Record& record);

}  // namespace warpbook::lab
