// One program of a benchmark: how it is built, and timed at one size.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "bench/bench.hpp"

namespace warpbook::bench {

struct Entrant {
  Row row;  // Its latest timing.
  std::size_t full_size = 0;
  lab::StageFile file;
  bool on_host = false;
  decltype(lab::Peer::check) peer_check;
  bool takes_problem = true;
  bool is_built = false;
  toolchain::Program program;
};

// A problem, and an answer to it that has been found right. Checking a large answer takes far
// longer than seeing that it is the same again.
struct Workload {
  Arrays problem;
  std::optional<Arrays> right_answer;
};
using Workloads = std::map<std::size_t, Workload>;  // By size, and made when first needed.

// The serial reference, the stages, the peers and the ceilings, in that order.
std::vector<Entrant> build_entrants(const Plan& plan);

// The row of a built entrant at this size.
Row time_entrant(const Entrant& entrant, std::size_t size, const Plan& plan, Workloads& workloads);

bool ran_out_of_memory(const Row& row);

}  // namespace warpbook::bench
