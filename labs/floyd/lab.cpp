#include "floyd/parts.hpp"

namespace floyd {

lab::Lab describe() {
  return {
      .name = "floyd",
      .title = "Fast and wrong is still wrong",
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

}  // namespace floyd
