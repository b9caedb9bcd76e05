#include "sic/parts.hpp"

namespace sic {

lab::Lab describe() {
  return {
      .name = "sic",
      .title = "Two threads are not parallelism",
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
      .draw = draw_rates,
      .pose_drawing = pose_drawing,
      .benchmarks = benchmarks(),
  };
}

}  // namespace sic
