#include "lab/lab.hpp"

#include <fmt/core.h>

#include "io/errors.hpp"
#include "io/fingerprint.hpp"

namespace warpbook::lab {
namespace {

template <class Items>
const auto& find_named(const Items& items, std::string_view kind, std::string_view name) {
  std::string choices;
  for (const auto& item : items) {
    if (item.name == name || item.name.starts_with(fmt::format("{}_", name))) return item;
    choices += (choices.empty() ? "" : ", ") + item.name;
  }
  throw InputError(fmt::format("there is no {} '{}'; choose from {}", kind, name, choices));
}

}  // namespace

std::vector<std::string> names_of(const std::vector<const Lab*>& labs) {
  std::vector<std::string> names;
  names.reserve(labs.size());
  for (const Lab* each : labs) names.push_back(each->name);
  return names;
}

const Lab& find_lab(const std::vector<Lab>& labs, std::string_view name) {
  return find_named(labs, "lab", name);
}

int find_stage(const Lab& lab, std::string_view name) {
  return static_cast<int>(&find_named(lab.stages, "stage", name) - lab.stages.data());
}

const Case& find_case(const Lab& lab, std::string_view name) {
  return find_named(lab.cases, "case", name);
}

Arrays make_problem(const Case& test_case, std::uint64_t seed) {
  Random random(io::hash(fmt::format("{} {}", seed, test_case.name)));
  return test_case.make(random);
}

Arrays profile_problem(const Lab& lab, std::uint64_t seed) {
  return make_problem(find_case(lab, lab.profile_case), seed);
}

Mistake find_mistake(const Lab& lab, const Arrays& problem, const Arrays& answer) {
  try {
    return lab.check(problem, answer);
  } catch (const MalformedArrays& error) {
    return fmt::format("the answer is malformed: {}", error.what());
  }
}

}  // namespace warpbook::lab
