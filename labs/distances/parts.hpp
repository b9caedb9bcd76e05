// The parts of the distances lab, which lab.cpp puts together. Stages do not include this.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "distances/arrays.hpp"
#include "lab/lab.hpp"

namespace distances {

namespace lab = warpbook::lab;

// reference.cpp
unsigned squared_distance(const Problem& problem, std::size_t query, std::size_t vector);
Arrays reference(const Arrays& problem);

// checker.cpp
lab::Mistake check(const Arrays& problem, const Arrays& answer);

// range.cpp
struct Pair {
  int query;
  int vector;
};
// A pair whose squared distance needs more than 32 bits, if there is one.
std::optional<Pair> pair_too_far_apart(const Setup& setup);

// cases.cpp
inline constexpr int kDefaultDimensions = 64;
// Every coordinate is from 0 to 255.
std::vector<int> draw_bytes(lab::Random& random, std::size_t rows, int d);
std::vector<lab::Case> cases();

// goals.cpp
std::array<lab::Stage, lab::kStageCount> stages();
std::vector<lab::Bound> floors();

// command.cpp
std::vector<warpbook::io::Option> options();
Arrays pose(const lab::Request& request);
lab::Result summarize(const lab::Request& request, const Arrays& problem, const Arrays& answer);
void save(const std::string& path, const Arrays& problem, const Arrays& answer);
std::string draw_matrix(const lab::Request& request, const Arrays& problem, const Arrays& answer);

// benchmarks.cpp
std::vector<lab::Benchmark> benchmarks();

}  // namespace distances
