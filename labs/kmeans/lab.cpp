#include "kmeans/parts.hpp"

namespace kmeans {

lab::Lab describe() {
  return {
      .name = "kmeans",
      .title = "Why is my GPU code slower than my serial code?",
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
      .draw = draw_clusters,
      .benchmarks = benchmarks(),
  };
}

}  // namespace kmeans
