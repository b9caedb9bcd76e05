#include "lab/verdict.hpp"

#include <fmt/core.h>

#include "toolchain/installation.hpp"

namespace warpbook::lab {
namespace {

std::string draw_mistake(const StageFile& file, const Arrays& problem, const Arrays& answer) {
  const std::filesystem::path folder = toolchain::installation().build / "mistakes";
  std::filesystem::create_directories(folder);
  std::string path = folder / fmt::format("{}-{}.png", file.lab->name, file.stage().name);
  try {
    file.lab->draw_mistake(problem, answer, path);
  } catch (const std::runtime_error& error) {
    return fmt::format("none, because {}", error.what());  // The verdict stands without it.
  }
  return path;
}

}  // namespace

Judgement judge(const StageFile& file, const Arrays& problem, const Outcome& outcome) {
  const sim::Record& record = outcome.record;
  if (record.unsupported) return {.status = Status::unsupported, .findings = {*record.unsupported}};

  Judgement judgement{.findings = record.findings};
  const Mistake mistake =
      outcome.answer ? find_mistake(*file.lab, problem, *outcome.answer) : outcome.failure;
  if (mistake) {
    judgement.status = Status::wrong_result;
    judgement.message = *mistake;
    judgement.output = outcome.output;
    if (outcome.answer && file.lab->draw_mistake && !file.sandbox)
      judgement.picture = draw_mistake(file, problem, *outcome.answer);
  }
  if (!record.findings.empty()) judgement.status = Status::unsafe;
  return judgement;
}

}  // namespace warpbook::lab
