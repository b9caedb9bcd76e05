// What a job asks of the machine, weighed before the work begins.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpbook::lab {

struct Demand {
  double data_bytes = 0;    // The problem and its answer.
  double device_bytes = 0;  // What the stage's solution allocates, without padding.
  // An order of magnitude, scaled from the solution's count on the lab's profile case.
  double warp_instructions = 0;
  std::string remedy = "use a smaller input";
};

struct Resources {
  std::optional<std::string> card;  // Its name. None for the simulator.
  std::uint64_t device_bytes = 0;   // 0 if it is not known.
  std::uint64_t host_bytes = 0;
  std::uint64_t scratch_bytes = 0;  // Free in the temporary folder.
};

// Throws an InputError, with both sizes and the remedy, for a job that cannot fit.
void require_room(const Demand& demand, const Resources& resources);

// What to tell a user first, if the simulator would be at it for more than a minute or so.
std::optional<std::string> warning_of_long_simulation(const Demand& demand);

}  // namespace warpbook::lab
