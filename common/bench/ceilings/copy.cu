// The copy ceiling: the runtime's own copy within the device, in bytes read plus bytes written.
#include "bench/ceilings/buffers.cuh"
#include "harness/harness.hpp"

std::function<void()> warpbook::harness::prepare(const Arrays& /*problem*/, Arrays& answer) {
  // Set up once, so that only the untimed first call includes it.
  static const DeviceBuffer<uint4> from(ceiling_quads()), to(from.size());
  [[maybe_unused]] static const bool filled = (fill_scrambled(from), true);
  answer.put_scalar("work", 2.0 * from.bytes());
  return [] { check(cudaMemcpy(to.data(), from.data(), from.bytes(), cudaMemcpyDeviceToDevice)); };
}
