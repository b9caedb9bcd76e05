// Plausible data in place of what the blocks that a sample left out would have written, so that later
// launches take their usual branches. Sums are scaled up, and other output is repeated.
#pragma once

#include "sim/time/trace.hpp"

namespace warpbook::sim::timing {

class StandIns final : public gpu::Observer {
 public:
  void accessed(const gpu::Access& access) override;
  // After a launch of which one block in `scale` ran.
  void finish(double scale);
  // Writes the repetitions, which are put off in case nothing reads them.
  void settle();
  void forget(const gpu::Region& region) {
    pending_.erase(region.id);
    patterns_.erase(region.id);
  }

 private:
  using Run = std::pair<std::uint64_t, std::uint64_t>;  // From an offset up to another.
  struct Use {
    gpu::Region* region = nullptr;
    bool was_read = false;
    std::vector<Run> stores;
    ptx::Type sum_type = ptx::Type::u32;
    std::unordered_map<std::uint64_t, double> sums;  // What atomics added, by offset.
    double scale = 1;
  };

  static void note_sums(Use& use, const gpu::Access& access);
  static void scale_sums(const Use& use);
  static void repeat_stores(Use& use, std::vector<std::uint8_t>& last_pattern);

  std::map<std::uint32_t, Use> uses_, pending_;  // By region.
  std::vector<std::uint32_t> repeated_;          // Large regions, each of which is done only once.
  // By region: the output that was last repeated over parts of it.
  std::map<std::uint32_t, std::vector<std::uint8_t>> patterns_;
};

}  // namespace warpbook::sim::timing
