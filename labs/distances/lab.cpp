#include "distances/parts.hpp"

namespace distances {

lab::Lab describe() {
  return {
      .name = "distances",
      .title = "Is 2 ms a vector the best there is?",
      .stages = stages(),
      .cases = cases(),
      .profile_case = "profile",
      .floors = floors(),
      .reference = reference,
      .check = check,
      .options = options(),
      .pose = pose,
      .summarize = summarize,
      .save = save,
      .draw = draw_matrix,
      .benchmarks = benchmarks(),
  };
}

}  // namespace distances
