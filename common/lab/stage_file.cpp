#include "lab/stage_file.hpp"

#include "toolchain/installation.hpp"

namespace warpbook::lab {

using toolchain::installation;

// The runtime calls that the harness sees: uploads in tracer.cpp, and memory in allocations.cpp.
constexpr const char* kWrappedCalls =
    "-Xlinker=--wrap=cudaMemcpy,--wrap=cudaMemcpyAsync,--wrap=cudaMalloc,--wrap=cudaMallocPitch,"
    "--wrap=cudaMallocManaged,--wrap=cudaMallocAsync,--wrap=cudaFree,--wrap=cudaFreeAsync";

StageFile stage_file(const Lab& lab, int index, Tree tree) {
  const char* const folder = tree == Tree::labs ? "labs" : "solutions";
  return {.lab = &lab,
          .index = index,
          .source = installation().root / folder / lab.name / (lab.stages[index].name + ".cu")};
}

toolchain::Recipe harness_recipe(const std::filesystem::path& source,
                                 std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"-I" + (installation().root / "common").string(),
                               "-I" + (installation().root / "labs").string(), "-ldl", "-lpthread",
                               kWrappedCalls});
  return {.source = source,
          .flags = std::move(flags),
          .objects = {installation().build / "common/harness/harness.o"}};
}

toolchain::Recipe recipe_for(const StageFile& file) {
  toolchain::Recipe recipe = harness_recipe(file.source, file.flags);
  recipe.objects.push_back(installation().build / "labs" / (file.lab->name + "_call.o"));
  recipe.headers = {installation().root / "common/cuda",
                    installation().root / "labs" / file.lab->name / (file.lab->name + ".hpp")};
  recipe.sandbox = file.sandbox;
  return recipe;
}

}  // namespace warpbook::lab
