#include "edition/links.hpp"

#include <algorithm>

namespace warpbook::edition {
namespace {

namespace fs = std::filesystem;

bool leads_somewhere(std::string_view target, const fs::path& page, const Files& files) {
  target = target.substr(0, target.find('#'));
  if (target.empty() || target.find(':') != std::string_view::npos) return true;
  const fs::path path = (page.parent_path() / target).lexically_normal();
  const std::string folder = path / "";
  const auto inside = files.lower_bound(folder);
  return files.contains(path) || (inside != files.end() && inside->first.starts_with(folder));
}

// For an index such as `kernels[i](x)`, which is code and no link.
bool is_in_code(std::string_view before) { return std::ranges::count(before, '`') % 2 == 1; }

std::string without_dead_links(std::string text, const fs::path& page, const Files& files) {
  constexpr std::size_t kNone = std::string::npos;
  for (std::size_t middle = text.find("]("); middle != kNone;
       middle = text.find("](", middle + 1)) {
    const std::size_t open = text.rfind('[', middle);
    const std::size_t close = text.find(')', middle);
    if (open == kNone || close == kNone || is_in_code(std::string_view(text).substr(0, open)) ||
        leads_somewhere(text.substr(middle + 2, close - middle - 2), page, files))
      continue;
    const bool is_image = open > 0 && text[open - 1] == '!';
    const std::size_t start = is_image ? open - 1 : open;
    text.replace(start, close + 1 - start,
                 is_image ? "" : text.substr(open + 1, middle - open - 1));
    middle = start;
  }
  return text;
}

}  // namespace

void drop_dead_links(Files& files) {
  for (auto& [path, file] : files)
    if (path.ends_with(".md")) file.bytes = without_dead_links(file.bytes, path, files);
}

}  // namespace warpbook::edition
