// The parts of the SIC lab, which lab.cpp puts together. Stages do not include this.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "lab/lab.hpp"
#include "sic/arrays.hpp"

namespace sic {

namespace lab = warpbook::lab;

inline constexpr int kDefaultUsers = 13;
// Powers and gains lie between these, and no received value is larger in magnitude. So no product
// or quotient of them leaves the range of a float.
inline constexpr double kLeastScale = 1e-15;
inline constexpr double kMostScale = 1e15;

// reference.cpp
Arrays reference(const Arrays& problem);

// checker.cpp
lab::Mistake check(const Arrays& problem, const Arrays& answer);

// channel.cpp
struct Channel {
  std::vector<float> powers;
  // The total power over the noise's variance on one axis, in decibels. Empty for no noise.
  std::optional<double> snr;
};
// Each amplitude is twice the one before, and the powers sum to 1.
std::vector<float> default_powers(int users);
// The weakest user whose amplitude does not exceed the sum of the weaker ones.
std::optional<int> first_undecodable(std::span<const float> powers);
// Random bits as the users receive them, with a Rayleigh gain drawn for each chain.
Setup transmit(lab::Random& random, const Channel& channel, int symbols);
// The closed form for that channel at the default powers.
std::vector<double> predicted_error_rates(int users, double snr);

// cases.cpp
std::vector<float> learners_powers();
std::vector<lab::Case> cases();

// goals.cpp
std::array<lab::Stage, lab::kStageCount> stages();
std::vector<lab::Bound> floors();

// command.cpp
std::vector<warpbook::io::Option> options();
Arrays pose(const lab::Request& request);
lab::Result summarize(const lab::Request& request, const Arrays& problem, const Arrays& answer);
lab::Demand demand(int stage, double users, double symbols);
// Each user's, over `length` chains of its row from `first` on. The problem says what was sent.
std::vector<double> error_rates(const Arrays& problem, const Arrays& answer, int first, int length);

// drawing.cpp
std::optional<Arrays> pose_drawing(const lab::Request& request, const Arrays& problem);
std::string draw_rates(const lab::Request& request, const Arrays& problem, const Arrays& answer);

// tables.cpp
struct Recording {
  int users;
  Setup setup;  // Without powers.
};
Recording read_recording(const std::string& path, const lab::Request& request);
void save(const std::string& path, const Arrays& problem, const Arrays& answer);

// benchmarks.cpp
std::vector<lab::Benchmark> benchmarks();

}  // namespace sic
