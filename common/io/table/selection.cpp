#include "io/table/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "io/errors.hpp"
#include "io/files.hpp"

namespace warpbook::io::table {
namespace {

std::pair<double, double> range_of(ValueType type) {
  if (type == ValueType::kInt32) return {INT32_MIN, INT32_MAX};
  if (type == ValueType::kUint32) return {0, UINT32_MAX};
  // The largest float's shortest spelling lies a little above it, and rounds to it.
  const double limit = type == ValueType::kFloat ? FLT_MAX * (1 + 0x1p-26) : DBL_MAX;
  return {-limit, limit};
}

}  // namespace

void Columns::add(std::size_t first, std::size_t end) {
  if (runs.empty() || runs.back().second != first) runs.emplace_back(first, first);
  runs.back().second = end;
  count += end - first;
}

std::string Columns::list() const {
  std::string list;
  for (const auto& [first, end] : runs)
    list += end > first + 1 ? fmt::format(",{}-{}", first + 1, end) : fmt::format(",{}", end);
  return list.erase(0, 1);
}

std::string Columns::describe(std::size_t width) const {
  return fmt::format("column{} {} of {}", count == 1 ? "" : "s", list(), width);
}

std::size_t chosen_rows(const Arguments& arguments) {
  return arguments.integer("--rows").value_or(INT64_MAX);
}

Columns chosen_columns(const Arguments& arguments, std::size_t width) {
  const std::string list = arguments.text("--columns").value_or("1-");
  const std::string what = fmt::format("each column in --columns {}", list);
  const auto column = [&](std::string_view text, std::size_t least) -> std::size_t {
    return parse_integer(what, trim(text), least, width);
  };
  Columns columns;
  for (std::size_t start = 0; start <= list.size();) {
    const std::string_view item =
        std::string_view(list).substr(start, list.find(',', start) - start);
    start += item.size() + 1;
    const std::size_t dash = item.find('-');
    const std::size_t first = column(item.substr(0, dash), 1);
    std::size_t last = first;
    if (dash != std::string_view::npos)
      last = item.ends_with('-') ? width : column(item.substr(dash + 1), first);
    for (const auto& [taken, end] : columns.runs)
      if (first <= end && last > taken)
        throw InputError(
            fmt::format("--columns {} names column {} twice", list, std::max(first, taken + 1)));
    columns.add(first - 1, last);
  }
  return columns;
}

std::optional<std::string> objection_to(double value, const TableRequest& request) {
  const auto [lowest, highest] = range_of(request.type);
  const double least = std::max(-request.largest, lowest);
  const double most = std::min(request.largest, highest);
  if (std::isnan(value)) return "is not a number; fill it in or remove the row";
  if (value < least || value > most)
    return fmt::format("is out of range; values must lie from {:.10g} to {:.10g}", least, most);
  if (request.is_whole() && value != std::trunc(value))
    return "is not a whole number, and this lab takes whole numbers only";
  return std::nullopt;
}

}  // namespace warpbook::io::table
