#include "report/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "io/files.hpp"

namespace warpbook::report {

std::string paint(Colour colour, std::string_view text) {
  static const bool enabled = [] {
    const char* const no_colour = std::getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
  }();
  return enabled ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text)
                 : std::string(text);
}

std::string grouped(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string significant(double value) {
  const bool is_large = std::isfinite(value) && value >= 999.5;
  return is_large ? grouped(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string duration(double seconds) {
  if (seconds >= 1) return significant(seconds) + " s";
  if (seconds >= 1e-3) return significant(seconds * 1e3) + " ms";
  return significant(seconds * 1e6) + " us";
}

std::string rate(double per_second, std::string_view unit) {
  constexpr std::array kPrefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; per_second >= 1000 && prefix + 1 < kPrefixes.size(); ++prefix) per_second /= 1000;
  return fmt::format("{} {}{}/s", significant(per_second), kPrefixes[prefix], unit);
}

std::string section(std::string_view title) { return '\n' + paint(Colour::bold, title) + '\n'; }

std::string ratio(double before, double after) {
  if (before == after) return "same";
  if (before == 0) return "new";
  if (after == 0) return "gone";
  const std::string times = significant(std::max(before, after) / std::min(before, after));
  if (times == "1") return "about the same";
  return times + (after < before ? "x less" : "x more");
}

std::string shortened(std::string_view text, std::size_t letters) {
  return text.size() > letters ? fmt::format("{}...", text.substr(0, letters - 3))
                               : std::string(text);
}

std::string indent(std::string_view text, int spaces) {
  std::string indented;
  for (const std::string_view line : io::split_lines(text))
    indented += fmt::format("{:{}}{}\n", "", line.empty() ? 0 : spaces, line);
  return indented;
}

std::string columns(std::string_view alignment, const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows)
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += alignment[i] == 'l' ? fmt::format("  {:<{}}", row[i], widths[i])
                                  : fmt::format("  {:>{}}", row[i], widths[i]);
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? paint(Colour::dim, line) : line) + '\n';
  }
  return text;
}

}  // namespace warpbook::report
