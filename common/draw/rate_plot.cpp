#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "draw/svg.hpp"

namespace warpbook::draw {

std::string rate_plot(const Captions& captions, std::span<const Curve> curves, int decades) {
  Frame frame{.x = {0, 1}, .y = {-1.0 * decades, 0}, .y_is_exponent = true};
  for (const Curve& curve : curves)
    for (const Point& dot : curve.dots) frame.x.most = std::max(frame.x.most, dot.x);
  const auto is_shown = [&](Point point) { return point.y >= std::pow(10, -decades); };

  std::string body = frame.grid();
  for (std::size_t i = 0; i < curves.size(); ++i) {
    std::string corners;
    for (const Point& point : curves[i].line)
      if (is_shown(point))
        corners +=
            fmt::format("{:.1f},{:.1f} ", frame.across(point.x), frame.down(std::log10(point.y)));
    body += fmt::format("<polyline points='{}' fill='none' stroke='{}'/>\n", corners, colour(i));
    for (const Point& dot : curves[i].dots)
      if (is_shown(dot))
        body += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n",
                            frame.across(dot.x), frame.down(std::log10(dot.y)), colour(i));
    body += legend_line(i, curves[i].name);
  }
  return page(captions, body);
}

}  // namespace warpbook::draw
