// A student's points: the rubric, applied to the verdicts that a gradebook holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grade/gradebook.hpp"

namespace warpbook::grade {

struct StageMark {
  std::string name;                // "kmeans/v2"
  const KeptFile* file = nullptr;  // None if nothing was handed in for it.
  StageResult result;
  Points offered;
  std::optional<Points> earned;  // None while it is ungraded, which is not the same as 0.
};

struct Marks {
  const Student* student = nullptr;
  std::vector<StageMark> stages;  // All of each lab's, in order.
  double out_of = 0;
  std::optional<double> total;
  std::string held_because;  // Why there is no total.

  bool has_ungraded_stage() const;
  std::vector<RecordedMark> recorded() const;
};

Marks marks_of(const Gradebook& book, const Student& student);

// "7.5"
std::string points_text(double points);

}  // namespace warpbook::grade
