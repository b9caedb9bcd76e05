// The fastest blur here. It is no stage, and is not graded.
// To stage 4's words and __dp4a it adds 16-byte accesses with no shared tile, rows padded to whole
// sectors, vertical sums by additions alone, two 16-bit sums in a register where they fit, and
// short runs with no branch, so that a thread has many rows' loads in flight.
#include <array>

#include "../staged_copy.cuh"
#include "blur/blur.hpp"
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"

namespace {

using blur::Problem;

constexpr int kBlockSize = 128;
constexpr int kBytes = 16, kWords = kBytes / 4;  // Of a row, for each thread.
// The rows that a thread makes. It also reads the R rows above them and the R below, which its
// neighbours bring into L2 at about the same time.
template <int R>
constexpr int kRun = 4 * R;
// Rows on the device are whole sectors, so every access is aligned.
constexpr int kSector = 32;

// A thread's bytes of a row, with a halo of whole words on each side.
template <int R, int C>
struct Span {
  static constexpr int kHaloWords = (R * C + 3) / 4;
  unsigned words[kHaloWords + kWords + kHaloWords];
};

// The binomial weight of a tap from 0 to 2 * radius. In an unrolled loop it is a constant.
__device__ constexpr unsigned weight(int radius, int tap) {
  constexpr uint8_t kWeights[blur::kMaxRadius][2 * blur::kMaxRadius + 1] = {
      {1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}, {1, 8, 28, 56, 70, 56, 28, 8, 1}};
  return kWeights[radius - 1][tap];
}

// The weights that the four bytes from `offset` on have in the sum around offset 0, one a byte.
// Taps are C bytes apart, since a pixel has C channels.
template <int R, int C>
__device__ constexpr unsigned packed_weights(int offset) {
  unsigned packed = 0;
#pragma unroll
  for (int tap = 0; tap <= 2 * R; ++tap) {
    const int byte = (tap - R) * C - offset;
    if (byte >= 0 && byte < 4) packed |= weight(R, tap) << 8 * byte;
  }
  return packed;
}

// A warp a row: it repeats the last pixel in the bytes that round the row up to a sector.
__global__ void fill_padding(uint8_t* image, size_t pitch, int row_bytes, int channels,
                             int height) {
  const int y = blockIdx.x * blockDim.y + threadIdx.y, i = threadIdx.x;
  if (y >= height || row_bytes + i >= pitch) return;
  uint8_t* end = image + y * pitch + row_bytes;
  end[i] = end[i % channels - channels];
}

// The selector with which __byte_perm continues a pixel that starts at byte `first` of a word. It
// gives the four bytes from `offset` on, counted from the start of that word.
template <int C>
__device__ constexpr unsigned repeating(int first, int offset) {
  unsigned selector = 0;
#pragma unroll
  for (int byte = 0; byte < 4; ++byte)
    selector |= (first + ((offset + byte - first) % C + C) % C) << 4 * byte;
  return selector;
}

// At an end of the row there is no halo to load. The thread loads its own outermost word again, and
// repeats the edge pixel from that. Other threads' halos are in the cache, thanks to a neighbour.
template <int R, int C>
__device__ Span<R, C> load_span(const uint4* at, bool is_first, bool is_last) {
  constexpr int kHaloWords = Span<R, C>::kHaloWords;
  constexpr unsigned kUnchanged = 0x3210;
  const uint4 own = __ldg(at);
  const auto* words = reinterpret_cast<const unsigned*>(at);
  Span<R, C> span;
  unsigned* const middle = span.words + kHaloWords;
  middle[0] = own.x;
  middle[1] = own.y;
  middle[2] = own.z;
  middle[3] = own.w;
#pragma unroll
  for (int w = 1; w <= kHaloWords; ++w) {
    const unsigned left = __ldg(words + (is_first ? 0 : -w));
    const unsigned right = __ldg(words + kWords - 1 + (is_last ? 0 : w));
    middle[-w] = __byte_perm(left, 0, is_first ? repeating<C>(0, -4 * w) : kUnchanged);
    middle[kWords - 1 + w] =
        __byte_perm(right, 0, is_last ? repeating<C>(4 - C, 4 * w) : kUnchanged);
  }
  return span;
}

// The horizontal sums of a span's kBytes samples.
template <int R, int C>
__device__ void sum_across(const Span<R, C>& span, unsigned (&sums)[kBytes]) {
  constexpr int kHaloWords = Span<R, C>::kHaloWords;
  // The vertical weights multiply this up to the half that rounds the result.
  constexpr unsigned kRounding = 1u << (2 * R - 1);
#pragma unroll
  for (int i = 0; i < kBytes; ++i) {
    sums[i] = kRounding;
#pragma unroll
    for (int w = 0; w < kWords + 2 * kHaloWords; ++w) {
      const unsigned weights = packed_weights<R, C>(4 * (w - kHaloWords) - i);
      if (weights != 0) sums[i] = __dp4a(span.words[w], weights, sums[i]);
    }
  }
}

// Adding each row to the one before it gives weights 1 1. Doing that to the result gives 1 2 1, and
// so on: 2 * R additions make the vertical sum, with no multiplication.
template <int R>
struct Window {
  unsigned previous[2 * R] = {};

  // Takes the next row's horizontal sum, and returns the whole sum for R rows above it.
  __device__ unsigned slide(unsigned sum) {
    for (unsigned& before : previous) {
      const unsigned input = sum;
      sum += before;
      before = input;
    }
    return sum;
  }
};

// Up to radius 2 a whole sum fits in 16 bits, so one window serves two samples.
template <int R>
constexpr int kWindowsPerWord = R <= 2 ? 2 : 4;

// Four horizontal sums go in, and the four finished samples of an earlier row come out.
template <int R>
__device__ unsigned sum_down(const unsigned* sums, Window<R> (&windows)[kWindowsPerWord<R>]) {
  if constexpr (kWindowsPerWord<R> == 2) {
    const unsigned even = windows[0].slide(sums[0] + (sums[2] << 16)) >> 4 * R;
    const unsigned odd = windows[1].slide(sums[1] + (sums[3] << 16)) >> 4 * R;
    return __byte_perm(even, odd, 0x6240);
  } else {
    unsigned word = 0;
    for (int i = 0; i < 4; ++i) word |= windows[i].slide(sums[i]) >> 4 * R << 8 * i;
    return word;
  }
}

// A thread makes kBytes samples in each row of a run. A row has `per_row` such pieces. The output
// has room for whole runs, since a test before each store would hold back the loads after it.
// Asking for only one resident block lets the compiler spend registers on loading early.
template <int R, int C>
__global__ void __launch_bounds__(kBlockSize, 1)
    blur_image(const uint4* __restrict__ input, uint4* __restrict__ output, unsigned per_row,
               int height) {
  const unsigned thread = blockIdx.x * kBlockSize + threadIdx.x, x = thread % per_row;
  const int top = thread / per_row * kRun<R>;
  if (top >= height) return;

  Window<R> windows[kWords][kWindowsPerWord<R>];
#pragma unroll
  for (int row = -R; row < kRun<R> + R; ++row) {
    const int y = min(max(top + row, 0), height - 1);
    unsigned sums[kBytes], words[kWords];
    sum_across(load_span<R, C>(input + (y * per_row + x), x == 0, x == per_row - 1), sums);
    for (int w = 0; w < kWords; ++w) words[w] = sum_down<R>(sums + 4 * w, windows[w]);
    if (row >= R) output[(top + row - R) * per_row + x] = {words[0], words[1], words[2], words[3]};
  }
}

template <int R>
void blur_with_radius(const Problem& problem, uint8_t* host_output) {
  const int row_bytes = problem.width * problem.channels, height = problem.height;
  const size_t pitch = blocks_for(row_bytes, kSector) * kSector;
  const size_t per_row = pitch / kBytes, runs = blocks_for(height, kRun<R>);
  DeviceBuffer<uint4> input(per_row * height), output(per_row * runs * kRun<R>);
  StagedCopier copier;
  copier.upload_rows(input.data(), pitch, problem.input, row_bytes, height);

  if (row_bytes % kSector != 0) {
    const dim3 warps(kWarpSize, kBlockSize / kWarpSize);
    fill_padding<<<blocks_for(height, warps.y), warps>>>(
        reinterpret_cast<uint8_t*>(input.data()), pitch, row_bytes, problem.channels, height);
  }
  const auto kernel = problem.channels == 1 ? blur_image<R, 1> : blur_image<R, 3>;
  kernel<<<blocks_for(per_row * runs, kBlockSize), kBlockSize>>>(input.data(), output.data(),
                                                                 per_row, height);
  check(cudaGetLastError());
  copier.download_rows(host_output, output.data(), pitch, row_bytes, height);
}

}  // namespace

void blur::apply(const Problem& problem, uint8_t* host_output) {
  if (problem.width == 0 || problem.height == 0) return;  // A grid cannot be empty.
  constexpr std::array kByRadius{blur_with_radius<1>, blur_with_radius<2>, blur_with_radius<3>,
                                 blur_with_radius<4>};
  kByRadius[problem.radius - 1](problem, host_output);
}
