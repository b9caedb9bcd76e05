// The lab's record, and no stage. To stage 4's tensor cores it adds the mma instruction itself in
// place of wmma, a larger tile a warp, 16-byte loads and streaming stores, an order of blocks that
// keeps the input in the cache, an origin that makes values narrow, and a kernel for a lone query.
//
// Wider values are cut into planes of one byte each and multiplied as in long multiplication.
// All of it wraps modulo 2^32, which does no harm: the distance itself is known to fit.
#include <algorithm>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "distances/distances.hpp"

namespace {

// The passes over the input: a lane loads 4 coordinates, and a group of 16 lanes a chunk of 64.
constexpr int kQuad = 4;
constexpr int kGroupSize = 16;
constexpr int kChunk = kGroupSize * kQuad;
constexpr int kPassBlockSize = 256;
constexpr int kGroupsPerBlock = kPassBlockSize / kGroupSize;

// An mma pairs 8 queries with 8 vectors. Four lanes share each, and between them hold one chunk.
constexpr int kFragment = 8;
constexpr int kLanesPerRow = kWarpSize / kFragment;
// A warp's tile is 32 queries by 64 vectors: 64 sums a lane.
constexpr int kQueryFragments = 4;
constexpr int kVectorFragments = 8;
constexpr int kWarpRows = kQueryFragments * kFragment;
constexpr int kWarpColumns = kVectorFragments * kFragment;
// A block is 2 by 2 warps, which find each other's operands in the L1 cache.
constexpr int kWarpsPerSide = 2;
constexpr int kBlockSize = kWarpsPerSide * kWarpsPerSide * kWarpSize;
constexpr int kTileRows = kWarpsPerSide * kWarpRows;
constexpr int kTileColumns = kWarpsPerSide * kWarpColumns;
// Some store while others multiply. A fourth would leave too few registers, and gains nothing.
constexpr int kResidentBlocks = 3;

constexpr int kPlaneBits = 8;
constexpr int kMostPlanes = sizeof(int);

// How values are cut up. Less `origin` they fit in `planes` bytes, and no distance has changed.
struct Format {
  unsigned origin;
  int planes;
  int chunks;  // In each row. The last is filled up with zeros.
};

// Queries or vectors as the tensor cores want them. A warp may read a tile's width past the last
// row, so there are that many spare rows.
struct Packed {
  unsigned* bytes;  // [plane][row][chunk][64 bytes]
  unsigned* norms;
  size_t rows;

  __device__ unsigned* chunk(Format format, int plane, size_t row, int index) const {
    return bytes + ((plane * rows + row) * format.chunks + index) * kGroupSize;
  }
};

// [a][b] is query fragment a against vector fragment b. Of those 8 by 8 dot products, a lane has
// two neighbours: row lane / 4, columns 2 (lane % 4) and the next.
using Products = uint2[kQueryFragments][kVectorFragments];

// One fragment's 8 rows across a warp's tile. The spare columns spread rows over the banks.
using Strip = unsigned[kFragment][kWarpColumns + kFragment];

// ---- Passes over the input ----

// Coordinates j to j + 3 less `origin`, and 0 past the end of the row.
__device__ uint4 load_quad(const int* __restrict__ row, int j, int d, unsigned origin = 0) {
  if (d % kQuad == 0 && j < d) {  // Only then does every row start on a 16-byte boundary.
    const uint4 quad = *reinterpret_cast<const uint4*>(row + j);
    return {quad.x - origin, quad.y - origin, quad.z - origin, quad.w - origin};
  }
  const auto at = [&](int k) { return k < d ? row[k] - origin : 0; };
  return {at(j), at(j + 1), at(j + 2), at(j + 3)};
}

__device__ unsigned norm_of(uint4 v) { return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w; }

// The sum over a group of kGroupSize neighbouring lanes, complete in its first lane at least.
__device__ unsigned group_sum(unsigned value) {
  for (int mask = kGroupSize / 2; mask > 0; mask /= 2)
    value += __shfl_xor_sync(kAllLanes, value, mask);
  return value;
}

// A lone query uses each vector once, so packing them would cost more than it saves.
// A group a vector.
__global__ void measure_query(const int* __restrict__ query, const int* __restrict__ vectors, int n,
                              int d, unsigned* __restrict__ row) {
  const size_t i = blockIdx.x * kGroupsPerBlock + threadIdx.x / kGroupSize;
  const int member = threadIdx.x % kGroupSize;
  unsigned sum = 0;
  for (int j = member * kQuad; i < n && j < d; j += kChunk) {
    const uint4 v = load_quad(vectors + i * d, j, d), q = load_quad(query, j, d);
    sum += norm_of({q.x - v.x, q.y - v.y, q.z - v.z, q.w - v.w});
  }
  sum = group_sum(sum);
  if (member == 0 && i < n) row[i] = sum;
}

// A group a row: it cuts the row into planes and measures its norm. Spare rows are zeros.
__global__ void pack(const int* __restrict__ values, int count, int d, Format format, Packed out) {
  const size_t i = blockIdx.x * kGroupsPerBlock + threadIdx.x / kGroupSize;
  const int member = threadIdx.x % kGroupSize;
  unsigned norm = 0;
  for (int c = 0; c < format.chunks; ++c) {
    const int j = c * kChunk + member * kQuad;
    const uint4 quad = i < count ? load_quad(values + i * d, j, d, format.origin) : uint4{};
    norm += norm_of(quad);
    for (int plane = 0; plane < format.planes; ++plane) {
      const auto byte = [&](unsigned value) { return value >> plane * kPlaneBits & 0xff; };
      out.chunk(format, plane, i, c)[member] =
          byte(quad.x) | byte(quad.y) << 8 | byte(quad.z) << 16 | byte(quad.w) << 24;
    }
  }
  norm = group_sum(norm);
  if (member == 0) out.norms[i] = norm;
}

// ---- A warp's tile ----

// Adds 16 coordinates' worth to the dot products of two query fragments. Lane l gives 4 bytes
// of each one's query l / 4, and the same 4 of vector l / 4. All 32 lanes call this together.
__device__ void mma(uint2& upper, uint2& lower, unsigned upper_bytes, unsigned lower_bytes,
                    unsigned vector_bytes) {
#if __CUDA_ARCH__ >= 800
  // The newest cards have no mma of 8 rows. They would run half of this one, in more registers.
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6},"
      " {%0, %1, %2, %3};"
      : "+r"(upper.x), "+r"(upper.y), "+r"(lower.x), "+r"(lower.y)
      : "r"(upper_bytes), "r"(lower_bytes), "r"(vector_bytes));
#else
  const auto eight_rows = [&](uint2& products, unsigned query_bytes) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(products.x), "+r"(products.y)
                 : "r"(query_bytes), "r"(vector_bytes));
  };
  eight_rows(upper, upper_bytes);
  eight_rows(lower, lower_bytes);
#endif
}

// `queries` and `vectors` point at one chunk of the tile's first query and first vector. The same
// chunk of the next row is `stride` uint4s further on.
__device__ void multiply_chunk(const uint4* queries, const uint4* vectors, int stride, int lane,
                               Products& products) {
  const int offset = lane / kLanesPerRow * stride + lane % kLanesPerRow;
  uint4 q[kQueryFragments];
  for (int a = 0; a < kQueryFragments; ++a) q[a] = __ldg(&queries[a * kFragment * stride + offset]);
  for (int b = 0; b < kVectorFragments; ++b) {
    const uint4 v = __ldg(&vectors[b * kFragment * stride + offset]);
    // Each mma takes every fourth word of the chunk. A sum does not care about the order.
    for (int a = 0; a < kQueryFragments; a += 2) {
      mma(products[a][b], products[a + 1][b], q[a].x, q[a + 1].x, v.x);
      mma(products[a][b], products[a + 1][b], q[a].y, q[a + 1].y, v.y);
      mma(products[a][b], products[a + 1][b], q[a].z, q[a + 1].z, v.z);
      mma(products[a][b], products[a + 1][b], q[a].w, q[a + 1].w, v.w);
    }
  }
}

// Planes p and r contribute their product times 256^(p + r), which from p + r = 4 on is 0 modulo
// 2^32. Horner's rule takes the highest power first. For bytes the two outer loops run once.
__device__ void multiply_tile(const Packed& queries, const Packed& vectors, Format format,
                              size_t first_query, size_t first_vector, int lane,
                              Products& products) {
  const int top = format.planes - 1;
  for (int power = min(2 * top, kMostPlanes - 1); power >= 0; --power) {
    for (auto& row : products)
      for (uint2& pair : row) pair = {pair.x << kPlaneBits, pair.y << kPlaneBits};
    for (int plane = max(0, power - top); plane <= min(power, top); ++plane)
#pragma unroll 1
      for (int c = 0; c < format.chunks; ++c)
        multiply_chunk(
            reinterpret_cast<const uint4*>(queries.chunk(format, plane, first_query, c)),
            reinterpret_cast<const uint4*>(vectors.chunk(format, power - plane, first_vector, c)),
            format.chunks * kLanesPerRow, lane, products);
  }
}

// No kernel reads the band, so this asks the cache to drop it first, and to keep the input.
__device__ void store_streaming(unsigned* to, uint4 quad) {
  asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(quad.x), "r"(quad.y),
               "r"(quad.z), "r"(quad.w));
}

// The norms and `out` start at the tile's first query and vector. Only `rows` of its rows exist,
// but all of its columns do, since the band is padded. `strip` is this warp's own.
__device__ void store_tile(const Products& products, const unsigned* query_norms,
                           const unsigned* vector_norms, int rows, int lane, Strip& strip,
                           unsigned* out, size_t pitch) {
  constexpr int kLanesAcross = kWarpColumns / kQuad;
  const int held_row = lane / kLanesPerRow, held_column = lane % kLanesPerRow * 2;
  const int column = lane % kLanesAcross * kQuad;
  const uint4 norms = __ldg(reinterpret_cast<const uint4*>(vector_norms + column));
#pragma unroll
  for (int a = 0; a < kQueryFragments; ++a) {
    const unsigned norm = __ldg(&query_norms[a * kFragment + held_row]);
    for (int b = 0; b < kVectorFragments; ++b)
      *reinterpret_cast<uint2*>(&strip[held_row][b * kFragment + held_column]) = {
          norm - 2 * products[a][b].x, norm - 2 * products[a][b].y};
    __syncwarp();  // A lane reads what others wrote.
    for (int step = 0; step < kFragment; step += kWarpSize / kLanesAcross) {
      const int r = step + lane / kLanesAcross, row = a * kFragment + r;
      const uint4 part = *reinterpret_cast<const uint4*>(&strip[r][column]);
      if (row < rows)
        store_streaming(out + row * pitch + column,
                        {part.x + norms.x, part.y + norms.y, part.z + norms.z, part.w + norms.w});
    }
    __syncwarp();  // Nobody replaces a strip that is still being read.
  }
}

// Blocks go down the band before they go across. So a band's few queries stay in the cache, and
// each vector comes from memory once. Warps never wait for each other.
__global__ void __launch_bounds__(kBlockSize, kResidentBlocks)
    measure_band(Packed queries, Packed vectors, Format format, int first, int rows,
                 unsigned* __restrict__ band, size_t pitch) {
  __shared__ alignas(uint4) Strip strips[kBlockSize / kWarpSize];
  const int warp = threadIdx.x / kWarpSize, lane = threadIdx.x % kWarpSize;
  const unsigned tiles_down = blocks_for(rows, kTileRows);
  const int row = blockIdx.x % tiles_down * kTileRows + warp / kWarpsPerSide * kWarpRows;
  const size_t column =
      blockIdx.x / tiles_down * kTileColumns + warp % kWarpsPerSide * kWarpColumns;
  if (row >= rows || column >= pitch) return;

  Products products = {};
  multiply_tile(queries, vectors, format, first + row, column, lane, products);
  store_tile(products, queries.norms + first + row, vectors.norms + column, rows - row, lane,
             strips[warp], band + row * pitch + column, pitch);
}

// ---- The host ----

Format format_for(const distances::Problem& problem) {
  int least = problem.vectors[0], most = least;
  const auto take_in = [&](const int* values, size_t rows) {
    for (size_t i = 0; i < rows * problem.d; ++i)
      least = std::min(least, values[i]), most = std::max(most, values[i]);
  };
  take_in(problem.queries, problem.m);
  take_in(problem.vectors, problem.n);
  Format format{
      .origin = unsigned(least), .planes = 1, .chunks = int(blocks_for(problem.d, kChunk))};
  for (unsigned range = most - format.origin; range >>= kPlaneBits;) ++format.planes;
  return format;
}

// Owns the memory behind a Packed.
class PackedBuffer {
 public:
  PackedBuffer(const int* values, int count, int d, Format format)
      : norms_(blocks_for(count + kWarpColumns, kGroupsPerBlock) * kGroupsPerBlock),
        bytes_(format.planes * norms_.size() * format.chunks * kGroupSize) {
    pack<<<norms_.size() / kGroupsPerBlock, kPassBlockSize>>>(values, count, d, format, view());
  }
  Packed view() const { return {bytes_.data(), norms_.data(), norms_.size()}; }

 private:
  DeviceBuffer<unsigned> norms_, bytes_;
};

}  // namespace

void distances::measure(const Problem& problem, const Sink& deliver) {
  const int m = problem.m, n = problem.n, d = problem.d;
  if (m == 0 || n == 0) return;
  DeviceBuffer<int> queries(problem.queries, size_t(m) * d);
  DeviceBuffer<int> vectors(problem.vectors, size_t(n) * d);
  // Whole tiles need no check on the column, and every row starts on a cache line.
  const size_t pitch = blocks_for(n, kWarpColumns) * kWarpColumns;
  DeviceBuffer<unsigned> band(problem.band_rows * pitch);

  if (m == 1) {
    measure_query<<<blocks_for(n, kGroupsPerBlock), kPassBlockSize>>>(
        queries.data(), vectors.data(), n, d, band.data());
    check(cudaGetLastError());
    return deliver({band.data(), pitch, 1});
  }

  const Format format = format_for(problem);
  const PackedBuffer packed_queries(queries.data(), m, d, format);
  const PackedBuffer packed_vectors(vectors.data(), n, d, format);
  for (int first = 0; first < m; first += problem.band_rows) {
    const int rows = std::min(problem.band_rows, m - first);
    const unsigned tiles = blocks_for(rows, kTileRows) * blocks_for(n, kTileColumns);
    measure_band<<<tiles, kBlockSize>>>(packed_queries.view(), packed_vectors.view(), format, first,
                                        rows, band.data(), pitch);
    check(cudaGetLastError());
    deliver({band.data(), pitch, rows});
  }
}
