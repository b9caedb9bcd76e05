// The write ceiling: a kernel that does nothing but store 16 bytes a thread.
#include "bench/ceilings/buffers.cuh"
#include "harness/harness.hpp"

std::function<void()> warpbook::harness::prepare(const Arrays& /*problem*/, Arrays& answer) {
  static const DeviceBuffer<uint4> buffer(ceiling_quads());
  answer.put_scalar("work", 1.0 * buffer.bytes());
  return [] { fill_scrambled(buffer); };
}
