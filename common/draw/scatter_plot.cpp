#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "draw/svg.hpp"
#include "io/plural.hpp"

namespace warpbook::draw {
namespace {

using Vector = std::vector<double>;

constexpr std::size_t kMostDots = 5000;

// One point from each stretch of the list, at a place that varies so that no period in the list
// can hide a group. And the first point of every group, since a small one could still be missed.
std::vector<std::size_t> points_to_show(const Groups& groups) {
  constexpr std::size_t kScramble = 2654435761;
  const std::size_t n = groups.labels.size();
  const std::size_t stretch = (n + kMostDots - 1) / kMostDots;
  std::set<std::size_t> shown;
  for (std::size_t start = 0; start < n; start += stretch)
    shown.insert(start + (start / stretch * kScramble >> 8) % std::min(stretch, n - start));
  std::vector<bool> met(groups.centres.size() / groups.dimensions);
  for (std::size_t i = 0; i < n; ++i) {
    if (!met[groups.labels[i]]) shown.insert(i);
    met[groups.labels[i]] = true;
  }
  return {shown.begin(), shown.end()};
}

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(Vector& sum, double factor, const Vector& term) {
  for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += factor * term[j];
}

// The direction of greatest spread about 0, by power iteration. All zeros if there is no spread.
Vector main_direction(const std::vector<Vector>& rows) {
  constexpr int kRounds = 20;
  Vector direction = *std::max_element(
      rows.begin(), rows.end(), [](const auto& a, const auto& b) { return dot(a, a) < dot(b, b); });
  for (int round = 0; round < kRounds; ++round) {
    Vector next(direction.size());
    for (const Vector& row : rows) add_multiple(next, dot(row, direction), row);
    const double length = std::sqrt(dot(next, next));
    if (length == 0) return next;
    for (double& value : next) value /= length;
    direction = next;
  }
  return direction;
}

struct View {
  Vector origin;
  Vector right;
  Vector up;

  Point of(Vector point) const {
    add_multiple(point, -1, origin);
    return {dot(point, right), dot(point, up)};
  }
};

View principal_view(std::vector<Vector> rows) {
  View view{.origin = Vector(rows[0].size())};
  for (const Vector& row : rows) add_multiple(view.origin, 1.0 / rows.size(), row);
  for (Vector& row : rows) add_multiple(row, -1, view.origin);
  view.right = main_direction(rows);
  for (Vector& row : rows) add_multiple(row, -dot(row, view.right), view.right);
  view.up = main_direction(rows);
  return view;
}

// A square, so that distances look as they are.
Frame frame_around(const std::vector<Point>& points, bool same_scale) {
  Frame frame{{points[0].x, points[0].x}, {points[0].y, points[0].y}};
  for (const auto [x, y] : points)
    frame = {{std::min(frame.x.least, x), std::max(frame.x.most, x)},
             {std::min(frame.y.least, y), std::max(frame.y.most, y)}};
  const double widest = std::max(frame.x.most - frame.x.least, frame.y.most - frame.y.least);
  for (Range* range : {&frame.x, &frame.y}) {
    const double middle = (range->least + range->most) / 2;
    const double span = same_scale ? widest : range->most - range->least;
    const double half = std::max(0.55 * span, 1e-6 * std::abs(middle));
    *range = half > 0 ? Range{middle - half, middle + half} : Range{-1, 1};
  }
  return frame;
}

// The points that `shown` lists, and then the centres. Along a line, each group has a row.
std::vector<Point> flattened(const Groups& groups, const std::vector<std::size_t>& shown) {
  const std::size_t d = groups.dimensions;
  std::vector<Vector> rows;
  const auto add = [&](std::span<const float> values, std::size_t i, double group) {
    rows.emplace_back(values.begin() + i * d, values.begin() + (i + 1) * d);
    if (d == 1) rows.back().push_back(group);
  };
  for (const std::size_t i : shown) add(groups.points, i, groups.labels[i]);
  const View view = d > 2 ? principal_view(rows) : View{{0, 0}, {1, 0}, {0, 1}};
  for (std::size_t i = 0; i < groups.centres.size() / d; ++i) add(groups.centres, i, i);
  std::vector<Point> points;
  points.reserve(rows.size());
  for (const Vector& row : rows) points.push_back(view.of(row));
  return points;
}

}  // namespace

std::string scatter_plot(const std::string& title, const Groups& groups) {
  const std::size_t d = groups.dimensions;
  const std::vector<std::size_t> shown = points_to_show(groups);
  const std::vector<Point> points = flattened(groups, shown);
  const Frame frame = frame_around(points, d > 1);

  std::string body = frame.grid() + "<g fill-opacity='0.6'>\n";
  for (std::size_t i = 0; i < shown.size(); ++i)
    body += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5' fill='{}'/>\n",
                        frame.across(points[i].x), frame.down(points[i].y),
                        colour(groups.labels[shown[i]]));
  body += "</g>\n";
  std::vector<std::size_t> sizes(groups.centres.size() / d);
  for (const int label : groups.labels) ++sizes[label];
  for (std::size_t group = 0; group < sizes.size(); ++group) {
    const Point centre = points[shown.size() + group];
    body +=
        fmt::format("<path d='M{:.1f} {:.1f}m0 -8l8 8l-8 8l-8 -8z' fill='{}' stroke='black'/>\n",
                    frame.across(centre.x), frame.down(centre.y), colour(group));
    body += legend_line(group, fmt::format("{}: {}", group, io::counted(sizes[group], "point")));
  }

  Captions captions{title, "coordinate 1", d == 1 ? "label" : "coordinate 2",
                    "Diamonds are centres."};
  if (d > 2) {
    captions.x = fmt::format("first principal component of {} coordinates", d);
    captions.y = "second principal component";
  }
  if (shown.size() < groups.labels.size())
    captions.remark +=
        fmt::format(" {} of the {} points are shown.", shown.size(), groups.labels.size());
  return page(captions, body);
}

}  // namespace warpbook::draw
