// What a lab is. Problems and answers are Arrays, whose names only the lab itself knows.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/arrays.hpp"
#include "io/options.hpp"
#include "lab/benchmark.hpp"
#include "lab/demand.hpp"
#include "lab/goal.hpp"
#include "lab/random.hpp"

namespace warpbook::lab {

struct Stage {
  std::string name;  // "v1_resident", which is also its file's name.
  std::string idea;  // One short sentence.
  std::vector<Bound> goal;
  // A nudge, the method, and the method in detail. None gives the code.
  std::array<std::string, 3> hints;
};

struct Case {
  std::string name;  // Lower case with hyphens, for --case.
  std::function<Arrays(Random&)> make;
  int first_stage = 0;  // Earlier stages would take too long over it.
};

// One named part of the result that `run` prints.
struct Field {
  using Matrix = std::vector<std::vector<double>>;

  std::string name;
  std::variant<std::int64_t, std::uint64_t, double, std::string, std::vector<std::int64_t>,
               std::vector<double>, Matrix>
      value;
};
using Result = std::vector<Field>;

// What the user asked of `run`: --input, --output and the lab's own options.
struct Request {
  io::Arguments arguments;
  std::uint64_t seed = 0;
  std::function<void(const std::string&)> note;  // Tells the user something, on standard error.
  int stage = 0;
  // `pose` calls this once it knows the problem's size, before it makes anything that large.
  std::function<void(const Demand&)> admit = [](const Demand&) {};
};

// Where an answer is first wrong, with the expected and the actual value. Empty if it is right.
using Mistake = std::optional<std::string>;

struct Lab {
  std::string name;
  std::string title;
  std::array<Stage, kStageCount> stages;

  // Grading.
  std::vector<Case> cases;   // Smallest first: a check stops at the first that fails.
  std::string profile_case;  // The one that `diff` shows. Every stage runs it.
  // What any stage must do at least on each case that a goal names: read input, write output.
  std::vector<Bound> floors;
  std::function<Arrays(const Arrays& problem)> reference;  // Serial.
  std::function<Mistake(const Arrays& problem, const Arrays& answer)> check;
  // Optional: writes a PNG that shows where a wrong answer is wrong.
  std::function<void(const Arrays& problem, const Arrays& answer, const std::string& path)>
      draw_mistake;

  // The `run` command. `pose` throws InputError for a problem that the stages need not solve.
  std::vector<io::Option> options;  // With --input and --output, described in the lab's terms.
  std::function<Arrays(const Request&)> pose;
  std::function<Result(const Request&, const Arrays& problem, const Arrays& answer)> summarize;
  // Called only for a right answer.
  std::function<void(const std::string& path, const Arrays& problem, const Arrays& answer)> save;
  // For a lab with the option --draw: the text of an SVG file that shows a right answer.
  std::function<std::string(const Request&, const Arrays& problem, const Arrays& answer)> draw;
  // Optional: another problem, if any, to be solved too and given to `draw` in the first one's place.
  std::function<std::optional<Arrays>(const Request&, const Arrays& problem)> pose_drawing;
  // Optional: answers a request that needs no stage, or returns nothing.
  std::function<std::optional<Result>(const Request&)> answer_on_host;

  std::vector<Benchmark> benchmarks;
};

inline constexpr std::uint64_t kDefaultSeed = 1;

// In the order of the course. Defined from the list in labs/meson.build.
const std::vector<Lab>& all_labs();

std::vector<std::string> names_of(const std::vector<const Lab*>& labs);

// These throw an InputError that lists the choices. A stage is named "v2" or in full.
const Lab& find_lab(const std::vector<Lab>& labs, std::string_view name);
int find_stage(const Lab& lab, std::string_view name);
const Case& find_case(const Lab& lab, std::string_view name);

// Each case draws from its own stream, so it is the same whether run alone or with the others.
Arrays make_problem(const Case& test_case, std::uint64_t seed);
Arrays profile_problem(const Lab& lab, std::uint64_t seed = kDefaultSeed);

// The lab's checker, which an answer with missing or misshapen arrays fails too.
Mistake find_mistake(const Lab& lab, const Arrays& problem, const Arrays& answer);

}  // namespace warpbook::lab
