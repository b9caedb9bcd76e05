// How learning platforms write a student into the name of a file or a folder.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace warpbook::grade::intake {

enum class Platform : char { moodle, blackboard, brightspace, gradescope, canvas };

struct Label {
  Platform platform{};
  std::string id;  // The same for all that one student handed in, and for nobody else's.
  std::string name;
};

std::optional<Label> platform_label(const std::string& file_name);

// The names of each folder's submitters, from the list that Gradescope puts in an export.
std::map<std::string, std::string> gradescope_names(std::string_view roster);

}  // namespace warpbook::grade::intake
