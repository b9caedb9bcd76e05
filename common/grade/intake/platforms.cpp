#include "grade/intake/platforms.hpp"

#include <regex.h>

#include <array>
#include <vector>

#include "io/files.hpp"

namespace warpbook::grade::intake {
namespace {

struct Naming {
  Platform platform;
  const char* pattern;
  int name_group;
  int id_group;
};

// Canvas comes last, because "name_1_2_file" is what other names look like by chance. For the same
// reason short numbers count only on a source file.
constexpr std::array<Naming, 8> kNamings = {{
    {Platform::moodle, "^(([^_]|_[^0-9])*)_([0-9]+)_assignsubmission_", 1, 3},
    {Platform::moodle, "^((.+)_[0-9]+|.+)_assignsubmission_", 1, 1},
    {Platform::blackboard, "^(.+)_attempt_[0-9]{4}(-[0-9]{2}){5}", 1, 1},
    {Platform::brightspace, "^([0-9]+)-[0-9]+ - (([^ ]| [^-])+) ?- ", 2, 1},
    {Platform::gradescope, "^(submission_[0-9]+)$", 1, 1},
    {Platform::canvas, "^([^_]+(_[^_0-9]+)*)_([0-9]{3,})_[0-9]{3,}_.", 1, 3},
    {Platform::canvas, "^([^_]+(_[^_0-9]+)*)_([0-9]+)_[0-9]+_.*\\.cu$", 1, 3},
    {Platform::canvas, "^([^_]+(_[^_0-9]+)*)_([0-9]+)_(text|link)\\.html$", 1, 3},
}};

// POSIX's, because <regex> would add seconds to everybody's first build.
const std::vector<regex_t>& compiled_namings() {
  static const std::vector<regex_t> compiled = [] {
    std::vector<regex_t> patterns(kNamings.size());
    for (std::size_t i = 0; i < kNamings.size(); ++i)
      regcomp(&patterns[i], kNamings[i].pattern, REG_EXTENDED | REG_ICASE);
    return patterns;
  }();
  return compiled;
}

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() > 1 && (text[0] == '"' || text[0] == '\'');
  return quoted && text.back() == text[0] ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

std::optional<Label> platform_label(const std::string& file_name) {
  for (std::size_t i = 0; i < kNamings.size(); ++i) {
    std::array<regmatch_t, 4> groups{};
    if (regexec(&compiled_namings()[i], file_name.c_str(), groups.size(), groups.data(), 0) != 0)
      continue;
    const auto group = [&](int index) {
      return file_name.substr(groups[index].rm_so, groups[index].rm_eo - groups[index].rm_so);
    };
    Label label{kNamings[i].platform, group(kNamings[i].id_group), group(kNamings[i].name_group)};
    if (label.platform == Platform::canvas &&
        (label.name.ends_with("_LATE") || label.name.ends_with("_late")))
      label.name.resize(label.name.rfind('_'));
    return label;
  }
  return std::nullopt;
}

std::map<std::string, std::string> gradescope_names(std::string_view roster) {
  // Deeper lines belong to results and to earlier submissions.
  constexpr std::array<std::string_view, 2> kNameKeys = {"  - :name: ", "    :name: "};
  std::map<std::string, std::string> names;
  std::string folder;
  bool in_submitters = false;
  for (const std::string_view line : io::split_lines(roster)) {
    if (line.starts_with("submission_")) folder = line.substr(0, line.find(':'));
    if (line.starts_with("  :")) in_submitters = line.starts_with("  :submitters:");
    for (const std::string_view key : kNameKeys) {
      if (!in_submitters || !line.starts_with(key)) continue;
      std::string& name = names[folder];
      name.append(name.empty() ? "" : " & ").append(unquoted(io::trim(line.substr(key.size()))));
    }
  }
  return names;
}

}  // namespace warpbook::grade::intake
