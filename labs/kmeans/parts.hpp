// The parts of the k-means lab, which lab.cpp puts together. Stages do not include this.
#pragma once

#include <array>
#include <vector>

#include "kmeans/arrays.hpp"
#include "lab/lab.hpp"

namespace kmeans {

namespace lab = warpbook::lab;

// reference.cpp
Arrays reference(const Arrays& problem);

// checker.cpp
lab::Mistake check(const Arrays& problem, const Arrays& answer);
// How many iterations the problem takes, or nothing if rounding could sway any of its decisions.
std::optional<int> iterations_if_clear(const Arrays& problem);

// cases.cpp
struct Shape {
  int n;
  int d;
  int k;
  int iterations;
};
Setup the_line();
// Uniform points that take all of `shape.iterations`, with no decision close.
Setup draw_clear(lab::Random& random, Shape shape);
std::vector<lab::Case> cases();

// goals.cpp
std::array<lab::Stage, lab::kStageCount> stages();
std::vector<lab::Bound> floors();

// command.cpp
std::vector<warpbook::io::Option> options();
Arrays pose(const lab::Request& request);
lab::Result summarize(const lab::Request& request, const Arrays& problem, const Arrays& answer);
void save(const std::string& path, const Arrays& problem, const Arrays& answer);
std::string draw_clusters(const lab::Request& request, const Arrays& problem, const Arrays& answer);

// benchmarks.cpp
std::vector<lab::Benchmark> benchmarks();

}  // namespace kmeans
