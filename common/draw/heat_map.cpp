#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "draw/svg.hpp"

namespace warpbook::draw {
namespace {

constexpr std::size_t kMostCells = 256;  // Along a side.
constexpr int kShades = 32;              // One more stands for infinity.

// From pale yellow to dark blue. Infinity is grey.
std::string shade(int level) {
  if (level == kShades) return "#b0b0b0";
  const double t = level / (kShades - 1.0);
  return fmt::format("hsl({:.0f},65%,{:.0f}%)", std::lerp(60, 240, t), std::lerp(92, 18, t));
}

// Evenly spaced, with the first and the last.
std::vector<std::size_t> spread_over(std::size_t size, std::size_t most) {
  std::vector<std::size_t> indexes(std::min(size, most));
  for (std::size_t i = 1; i < indexes.size(); ++i)
    indexes[i] = i * (size - 1) / (indexes.size() - 1);
  return indexes;
}

Range finite_range(const std::vector<double>& values) {
  Range range{0, 0};
  for (const double value : values)
    if (std::isfinite(value)) range = {std::min(range.least, value), std::max(range.most, value)};
  return range;
}

// A path for each shade, in which a run of like cells is one stroke.
std::string cells_of(const std::vector<double>& values, std::size_t columns, Range range) {
  const auto level_of = [&](double value) {
    if (!std::isfinite(value)) return kShades;
    if (value == range.least) return 0;
    return std::min<int>(kShades - 1, kShades * (value - range.least) / (range.most - range.least));
  };
  std::array<std::string, kShades + 1> strokes;
  for (std::size_t start = 0, end = 1; start < values.size(); start = end++) {
    const int level = level_of(values[start]);
    while (end % columns != 0 && level_of(values[end]) == level) ++end;
    strokes[level] += fmt::format("M{} {}h{}", start % columns, start / columns, end - start);
  }
  std::string svg = fmt::format(
      "<g transform='translate({} {}) scale({} {}) translate(0 0.5)' "
      "shape-rendering='crispEdges'>\n",
      kLeft, kTop, (kRight - kLeft) / columns, (kBottom - kTop) / (values.size() / columns));
  for (int level = 0; level <= kShades; ++level)
    if (!strokes[level].empty())
      svg += fmt::format("<path stroke='{}' d='{}'/>\n", shade(level), strokes[level]);
  return svg + "</g>\n";
}

std::string scale_of_shades(Range range, std::string_view infinity) {
  constexpr double kStep = 8;
  constexpr double kFoot = kTop + kShades * kStep;
  const auto swatch = [](double y, double height, int level) {
    return fmt::format("<rect x='{}' y='{}' width='16' height='{}' fill='{}'/>\n", kLegendLeft, y,
                       height, shade(level));
  };
  std::string svg;
  for (int level = 0; level < kShades; ++level)
    svg += swatch(kFoot - (level + 1) * kStep, kStep, level);
  for (const double t : {0.0, 0.5, 1.0})
    svg += text(kLegendLeft + 22, std::lerp(kFoot, kTop + 10, t),
                fmt::format("{:.7g}", std::lerp(range.least, range.most, t)));
  if (!infinity.empty())
    svg += swatch(kFoot + 20, 16, kShades) + text(kLegendLeft + 22, kFoot + 33, infinity);
  return svg;
}

}  // namespace

std::string heat_map(Captions captions, const Matrix& matrix) {
  const std::vector<std::size_t> rows = spread_over(matrix.rows, kMostCells);
  const std::vector<std::size_t> columns = spread_over(matrix.columns, kMostCells);
  std::vector<double> values;
  for (const std::size_t row : rows)
    for (const std::size_t column : columns) values.push_back(matrix.at(row, column));
  const Range range = finite_range(values);
  const bool has_infinity =
      std::any_of(values.begin(), values.end(), [](double value) { return std::isinf(value); });

  std::string body = cells_of(values, columns.size(), range) +
                     scale_of_shades(range, has_infinity ? matrix.infinity : "");
  const std::size_t most_names = matrix.name_of(matrix.columns - 1).size() > 4 ? 4 : 12;
  for (const std::size_t i : spread_over(columns.size(), most_names))
    body += text(std::lerp(kLeft, kRight, (i + 0.5) / columns.size()), kBottom + 18,
                 matrix.name_of(columns[i]), "middle");
  for (const std::size_t i : spread_over(rows.size(), most_names))
    body += text(kLeft - 6, std::lerp(kTop, kBottom, (i + 0.5) / rows.size()) + 4,
                 matrix.name_of(rows[i]), "end");
  if (values.size() < matrix.rows * matrix.columns)
    captions.remark = fmt::format("{} of {} rows and {} of {} columns are shown, evenly spaced.",
                                  rows.size(), matrix.rows, columns.size(), matrix.columns);
  return page(captions, body);
}

}  // namespace warpbook::draw
