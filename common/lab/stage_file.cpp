#include "lab/stage_file.hpp"

#include <cctype>

#include "io/files.hpp"
#include "io/fingerprint.hpp"
#include "lab/starter.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::lab {

StageFile stage_file(const Lab& lab, int index, Tree tree) {
  const std::filesystem::path folder =
      toolchain::installation().root / (tree == Tree::labs ? "labs" : "solutions") / lab.name;
  return {.lab = &lab, .index = index, .source = folder / (lab.stages[index].name + ".cu")};
}

StageFile tuned_file(const Lab& lab) {
  StageFile file = stage_file(lab, lab.stage_count() - 1, Tree::solutions);
  file.source.replace_filename(kTuned + ".cu");
  file.is_tuned = true;
  return file;
}

std::vector<StageFile> solution_files(const Lab& lab) {
  std::vector<StageFile> files(lab.stages.size());
  for (int index = 0; index < lab.stage_count(); ++index)
    files[index] = stage_file(lab, index, Tree::solutions);
  if (std::filesystem::exists(tuned_file(lab).source)) files.push_back(tuned_file(lab));
  return files;
}

StageFile find_solution(const Lab& lab, std::string_view name) {
  return name == kTuned ? tuned_file(lab) : stage_file(lab, find_stage(lab, name), Tree::solutions);
}

StageFile ceiling_file(const Ceiling& ceiling) {
  return {.source = toolchain::installation().root / ceiling.source,
          .flags = ceiling.flags,
          .role = Role::ceiling};
}

std::vector<std::filesystem::path> shared_headers(const std::filesystem::path& source) {
  constexpr std::string_view kInclude = "#include \"../";
  const std::string text = io::read_text(source);
  std::vector<std::filesystem::path> headers;
  for (std::string_view line : io::split_lines(text)) {
    if (!line.starts_with(kInclude)) continue;
    line.remove_prefix(kInclude.size());
    const std::string_view name = line.substr(0, line.find('"'));
    if (name.find('/') == std::string_view::npos)
      headers.push_back(source.parent_path().parent_path() / name);
  }
  return headers;
}

std::string code_fingerprint(const std::filesystem::path& path) {
  std::string source = io::read_text(path);
  for (const std::filesystem::path& header : shared_headers(path))
    source += '\n' + io::read_text(header);
  std::string code;
  for (const std::string_view line : io::split_lines(source))
    code += line.substr(0, line.find("//"));
  std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return io::fingerprint(code);
}

StageFile given_stage(const Lab& lab, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  StageFile file{.lab = &lab, .source = folder / (lab.stages[0].name + ".cu")};
  io::write_file(file.source, starter_text(lab, 0));
  return file;
}

}  // namespace warpbook::lab
