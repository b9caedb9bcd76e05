// expect: none
// nvcc does these in loops whose index runs past the first member.
#include <cstdio>

struct Samples {
  float values[40];
  short tags[3];
};

__global__ void shift(Samples* all) {
  Samples pair[2] = {};
  pair[threadIdx.x] = all[0];
  all[1] = pair[0];
  all[0] = pair[1];
}

int main() {
  Samples* all = nullptr;
  cudaMallocManaged(&all, 2 * sizeof(Samples));
  all[0] = {{1, 2}, {3, 4, 5}};
  shift<<<1, 1>>>(all);
  cudaDeviceSynchronize();
  std::puts(all[0].tags[2] == 0 && all[1].tags[2] == 5 ? "ok" : "wrong");
  cudaFree(all);
}
