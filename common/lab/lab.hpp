// What a lab is. docs/add-a-lab.md says how to write one.
#pragma once

#include <array>
#include <string_view>

#include "lab/benchmark.hpp"
#include "lab/goal.hpp"
#include "lab/random.hpp"
#include "lab/request.hpp"
#include "lab/twins.hpp"

namespace warpbook::lab {

inline constexpr int kMostStages = 9;  // v0 to v8.

// A nudge, the method, and the method in detail. None gives the code.
using Hints = std::array<std::string, 3>;

// For the first stage, which is given whole.
Hints given_stage_hints(const char* what_to_look_for);

struct Stage {
  std::string name;            // "v1_resident", which is also its file's name.
  std::string idea;            // One short sentence.
  std::vector<Bound> goal;     // What shows that idea.
  std::vector<Bound> keeps;    // What earlier stages have won, where it still applies.
  std::optional<Width> width;  // For a stage that is meant to fill a card.
  Hints hints;
};

struct Case {
  std::string name;  // Lower case with hyphens, for --case.
  std::function<Problem(Random&)> make;
  int first_stage = 0;     // Earlier stages would take too long over it.
  bool is_hidden = false;  // It comes from solutions/, so students never see it.

  // These come from `scalable`.
  enum class Role : char {
    plain,
    resized,  // Its size comes from the seed. The bounds hold here too, with some slack.
    large,    // A second chance for a missed bound, run only where threads would have more to do.
  };
  Role role = Role::plain;
  std::string stands_for;
  std::function<Problem(Random&, double scale)> make_scaled;
  double large_scale = 0;
};

inline constexpr const char* kResizedSuffix = "-resized";

// A case that bounds are on, with `scale` times the work. It brings NAME-resized with it, and
// NAME-large if it has a `large_scale`.
Case scalable(std::string name, std::function<Problem(Random&, double scale)> make,
              double large_scale = 0, int first_stage = 0);

// Where an answer is first wrong, with the expected and the actual value. Empty if it is right.
using Mistake = std::optional<std::string>;

// A checker returns a Mistake, or this if it can also write a PNG that shows one.
struct Diagnosis {
  Mistake mistake;
  std::function<void(const std::string& path)> draw;

  Diagnosis(Mistake found, decltype(draw) picture = {})
      : mistake(std::move(found)), draw(std::move(picture)) {}
};

struct Lab {
  std::string title;
  int position = 1000;               // In the course. Warpbook's own labs are at 5 to 90.
  std::vector<std::string> headers;  // In labs/LAB/, which a stage may include beside LAB.hpp.
  std::vector<Stage> stages;
  std::vector<Case> cases;               // Smallest first: a check stops at the first that fails.
  std::string profile_case = "profile";  // The one that `diff` shows. Every stage runs it.
  // What any stage must do at least on each case that a goal names: read input, write output.
  std::vector<Bound> floors;
  MakeTwins
      twins;  // Without these, only a host that solves the whole problem by itself is noticed.
  // The answer is the input in another order. Host code may then copy and pad, but not rearrange.
  bool is_rearrangement = false;
  // A few totals of the input would spare the kernels the hard part, so the host may work out none.
  bool needs_device_totals = false;
  // Each element of the answer comes from one of the input. To convert one would be to do the job, so
  // host code may only copy and pad.
  bool is_elementwise = false;
  Amount memory_budget;  // If set, the device memory that a stage may hold at a download.
  std::function<Answer(const Problem&)> reference;  // Serial.
  std::function<Diagnosis(const Problem&, const Answer&)> check;

  std::optional<RunCommand> run_command;  // Without one, `run` solves the profile case.
  std::vector<Benchmark> benchmarks;

  std::string name;  // That of its folder and its namespace. The build fills it in.

  int stage_count() const { return static_cast<int>(stages.size()); }
  std::string case_for(const std::string& on_case) const {
    return on_case.empty() ? profile_case : on_case;
  }
  bool has_hidden_cases() const { return cases.back().is_hidden; }
};

inline constexpr std::uint64_t kDefaultSeed = 1;

// In the order of the course.
const std::vector<Lab>& all_labs();

// labs/registration.cpp.in calls these for each lab. The second throws InputError if the lab's parts
// do not fit together.
bool register_lab(Lab (*make)());
Lab completed(const char* name, Lab lab, std::vector<Case> hidden);

std::vector<std::string> names_of(const std::vector<const Lab*>& labs);

// These throw an InputError that lists the choices. A stage is named "v2" or in full.
const Lab& find_lab(const std::vector<Lab>& labs, std::string_view name);
int find_stage(const Lab& lab, std::string_view name);
const Case& find_case(const Lab& lab, std::string_view name);

// Each case draws from its own stream, so it is the same whether run alone or with the others.
Problem make_problem(const Case& test_case, std::uint64_t seed);
Problem profile_problem(const Lab& lab, std::uint64_t seed = kDefaultSeed);

}  // namespace warpbook::lab
