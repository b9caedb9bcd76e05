// How often a call is repeated when it is timed. Stages, peers and references all follow this.
#pragma once

#include <chrono>
#include <vector>

namespace warpbook::harness {

template <class Call>
double seconds_of(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Quick calls are measured 21 times, and others 3 times unless that takes over 10 seconds.
template <class Measure>
std::vector<double> take_samples(const Measure& measure) {
  constexpr std::size_t kFewSamples = 3;
  constexpr double kSecondsForFew = 10.0;
  constexpr std::size_t kManySamples = 21;
  constexpr double kSecondsForMany = 0.25;

  std::vector<double> samples;
  double spent = 0;
  while (samples.size() < kManySamples &&
         spent < (samples.size() < kFewSamples ? kSecondsForFew : kSecondsForMany))
    spent += seconds_of([&] { samples.push_back(measure()); });
  return samples;
}

}  // namespace warpbook::harness
