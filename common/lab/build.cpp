#include "lab/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "lab/starter.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::lab {
namespace {

namespace fs = std::filesystem;
using toolchain::installation;

// The runtime calls that the harness sees: uploads in tracer.cpp, and memory in allocations.cpp.
constexpr const char* kWrappedCalls =
    "-Xlinker=--wrap=cudaMemcpy,--wrap=cudaMemcpyAsync,--wrap=cudaMalloc,--wrap=cudaMallocPitch,"
    "--wrap=cudaMallocManaged,--wrap=cudaMallocAsync,--wrap=cudaFree,--wrap=cudaFreeAsync";

toolchain::Recipe recipe_for(const StageFile& file, const BuildTarget& target) {
  const fs::path& root = installation().root;
  toolchain::Recipe recipe{
      .source = file.source,
      .architecture = target.architecture,
      .flags = {"-I" + (root / "common").string(), "-I" + (root / "labs").string(), "-ldl",
                "-lpthread", kWrappedCalls},
      .objects = {installation().build / "common/harness/harness.o"},
      .sandbox = file.sandbox};
  recipe.flags.insert(recipe.flags.end(), file.flags.begin(), file.flags.end());
  if (file.role != Role::ceiling) {
    const std::string& name = file.lab->name;
    recipe.objects.push_back(installation().build / "labs" / (name + "_entry.o"));
    recipe.headers = {root / "common/cuda", root / "labs" / name / (name + ".hpp")};
    for (const std::string& header : file.lab->headers)
      recipe.headers.push_back(root / "labs" / name / header);
    if (file.is_tuned)
      std::ranges::copy(shared_headers(file.source), std::back_inserter(recipe.headers));
  }
  return target.gpu ? profile::for_gpu(recipe, *target.gpu) : recipe;
}

// A file that was included from the workbook or from beside the source, and is no given header.
std::optional<fs::path> forbidden_include(const std::vector<fs::path>& inputs,
                                          const toolchain::Recipe& recipe) {
  const fs::path& root = installation().root;
  const fs::path source = fs::weakly_canonical(recipe.source);
  for (const fs::path& input : inputs) {
    fs::path file = fs::weakly_canonical(input);
    const auto lies_in = [&](const fs::path& place) {
      return io::lies_in(file, fs::weakly_canonical(place));
    };
    if (file == source || lies_in(installation().prelude) ||
        std::ranges::any_of(recipe.headers, lies_in))
      continue;
    if (file.parent_path() == source.parent_path() || lies_in(root / "solutions") ||
        lies_in(root / "labs") || lies_in(root / "common"))
      return file;
  }
  return std::nullopt;
}

}  // namespace

BuiltStage build_stage(const StageFile& file, const BuildTarget& target) {
  BuiltStage built;
  try {
    built.source = io::read_text(file.source);
  } catch (const InputError& error) {  // A file that is missing or not text costs its stage alone.
    return {{.status = Status::build_failed, .message = error.what()}};
  }
  if (is_untouched_starter(built.source)) return {{.status = Status::not_started}, built.source};

  const toolchain::Recipe recipe = recipe_for(file, target);
  const toolchain::Build build = toolchain::compile(recipe);
  built.may_be_the_machines = !build.succeeded;
  if (!build.succeeded)
    built.judgement = {.status = Status::build_failed, .message = build.messages};
  else if (const auto other = forbidden_include(build.inputs, recipe);
           other && file.role == Role::stage)
    built.judgement = {
        .status = Status::build_failed,
        .message = fmt::format("{} is included, but a stage is handed in and graded as one file. "
                               "Copy what you wrote there into the stage.",
                               other->filename().string())};
  else
    built.warnings = build.messages;
  built.program = build.program;
  return built;
}

toolchain::Program built_program(const StageFile& file, const BuildTarget& target) {
  const BuiltStage built = build_stage(file, target);
  if (!built)
    throw SystemError(
        fmt::format("{} does not build: {}", file.source.string(), built.judgement.message));
  return built.program;
}

}  // namespace warpbook::lab
