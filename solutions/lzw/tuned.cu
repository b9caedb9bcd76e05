// The fastest LZW here. It is no stage, since it uses several ideas at once.
// The speed is that of one chain of searches times the number of dictionaries that fit in shared
// memory. So an entry has 16 bits, half of stage 4's: it holds no code, and only the part of its
// key that its row does not imply. Eight lanes search a dictionary, so a warp's instruction serves
// four strips, and the chain has no branch. All that need not be in the chain is done afterwards,
// in parallel: a scan places the strips, and a thread for each code finds it and packs its bits.
#include <algorithm>

#include "../staged_copy.cuh"
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "lzw/lzw.hpp"

namespace lzw {
namespace {

constexpr int kGroupSize = 8;  // The lanes that share a strip. Each has a column of its table.
constexpr int kGroups = kWarpSize / kGroupSize;
constexpr int kStrings = kCodeLimit - kFirstCode;  // That a dictionary must hold: 3836.
constexpr int kRows = 512;                         // So a table is barely larger, at 8 KB.
constexpr int kProbes = 27;                        // In a round. A probe looks at one row.
constexpr int kMostWarps = 7;                      // Whose tables fit an H100's multiprocessor.
constexpr int kScanThreads = 1024;
constexpr int kPackThreads = 256;

// A warp's four tables lie side by side, so they share no bank.
constexpr unsigned kRowBytes = kWarpSize * sizeof(uint16_t);
constexpr unsigned kWarpBytes = kRows * kRowBytes;

// ---- Names and tags ----

// Until the codes are packed, a string's name is its place in the table: a row plus a column. Rows
// are counted in bytes, since turning an index into an address would be one more link in the chain.
// They wrap round only where they are used.
__device__ unsigned row_of(unsigned name) { return name % kWarpBytes / kRowBytes * kRowBytes; }
__device__ unsigned column_of(unsigned name) { return name % kRowBytes; }

// Single bytes, Clear and End are in no table. Their row is their code and their column is 0, so
// a table's columns count from 1.
constexpr unsigned kColumns = kGroupSize + 1;
__device__ unsigned name_of_literal(unsigned code) { return code * kRowBytes; }

// An entry is a tag: the string's last byte, above its prefix's column plus kColumns for each row
// that the search had passed. From a tag and its row, the steps of the search can be undone as far
// as the prefix's row. So two strings in one row never have the same tag.
constexpr unsigned kEmpty = 0xffff;
constexpr unsigned kOverflow = 0xfe;  // Below the byte, for a string whose rows were all full.
static_assert(kProbes * kColumns <= kOverflow, "No search may reach the two special tags.");

// The same in all lanes of a group.
struct Search {
  unsigned prefix;  // A name.
  unsigned byte;
  unsigned row;  // To look at next.
  unsigned tag;  // That the string would have there.
};

// The row does not depend on the prefix's column, so its load need not wait to learn that.
__device__ Search start_search(unsigned prefix_row, unsigned prefix_column, unsigned byte) {
  constexpr unsigned kRowFactor = 77;  // Odd, so that no two rows lead to the same one.
  constexpr unsigned kByteFactor = 37;
  return {prefix_row + prefix_column, byte,
          prefix_row * kRowFactor + byte * kByteFactor * kRowBytes, byte * 256 + prefix_column};
}

// The step depends on the tag, so strings that met in one row part again.
__device__ Search in_next_row(Search search) {
  search.tag += kColumns;
  search.row += search.tag * kRowBytes;
  return search;
}

// ---- Encode: from bytes to names ----

// One for each code of the output. LZW makes an entry whenever it writes a code, so a record also
// tells which place got the next code.
struct alignas(4) Record {
  uint16_t name;
  uint16_t new_name;
};

// Every lane of a group holds a copy.
struct Encoder {
  Record* records;
  unsigned next = 0;       // The record to write.
  unsigned full_at = ~0u;  // When `next` is here, the dictionary is full.
  unsigned prefix = 0;     // The name of the string that has been matched so far.
};

__device__ unsigned own_column() { return threadIdx.x % kGroupSize + 1; }
__device__ unsigned first_lane() { return threadIdx.x / kGroupSize * kGroupSize; }
__device__ unsigned group_lanes() { return 0xffu << first_lane(); }

__device__ uint16_t& tag_at(unsigned row, unsigned column) {
  extern __shared__ char tables[];
  const unsigned first = threadIdx.y * kWarpBytes + (first_lane() + column - 1) * sizeof(uint16_t);
  return *reinterpret_cast<uint16_t*>(tables + (row_of(row) | first));
}

__device__ void write(Encoder& encoder, unsigned name, unsigned new_name = 0) {
  if (own_column() == 1) encoder.records[encoder.next] = {uint16_t(name), uint16_t(new_name)};
  ++encoder.next;
}

__device__ void clear(Encoder& encoder) {
  write(encoder, name_of_literal(kClearCode));
  encoder.full_at = encoder.next + kStrings;
#pragma unroll 16
  for (int row = 0; row < kRows; ++row) tag_at(row * kRowBytes, own_column()) = kEmpty;
}

// Or -1 if none is set. 31 - __clz(bits) would leave two more instructions in the chain.
__device__ int highest_bit(unsigned bits) {
  int place = 0;
  asm("bfind.u32 %0, %1;" : "=r"(place) : "r"(bits));
  return place;
}

// The chain, for the whole warp. A group takes at most `allowed` bytes, which start at `bytes`, and
// returns how many it took. A search that the round cuts short starts again in the next, so none
// passes more than kProbes rows. A lane uses only its own column, so the table needs no barrier.
__device__ int run_round(Encoder& encoder, const uint8_t* bytes, int allowed) {
  const unsigned lanes_above = group_lanes() & ~1u << threadIdx.x;
  Search search = start_search(row_of(encoder.prefix), column_of(encoder.prefix), bytes[0]);
  unsigned next_byte = bytes[1];
  int taken = 0;
#pragma unroll
  for (int probe = 0; probe < kProbes; ++probe) {
    uint16_t& slot = tag_at(search.row, own_column());
    const unsigned tag = slot;
    const unsigned later_byte = bytes[taken + 2];
    const bool is_active = taken < allowed;
    const bool is_empty = is_active && tag == kEmpty;
    const bool is_match = is_active && tag == search.tag;
    const unsigned matches = __ballot_sync(kAllLanes, is_match) & group_lanes();
    const unsigned candidates = (__ballot_sync(kAllLanes, is_empty) & group_lanes()) | matches;
    const bool is_known = matches != 0;
    const bool is_settled = candidates != 0;  // If not, the row is full of other strings.

    // A row fills from its last column, so a match lies above every empty slot.
    const bool inserts = is_empty && (candidates & lanes_above) == 0;
    const Record record{uint16_t(search.prefix), uint16_t(search.row + own_column())};

    // Both ways on are worked out before one is chosen, or the compiler would branch.
    const unsigned row = is_known ? search.row : name_of_literal(search.byte);
    const unsigned column = highest_bit(matches >> first_lane()) + 1;
    const Search started = start_search(row, column, next_byte);
    const Search continued = in_next_row(search);
    if (inserts) slot = search.tag;
    if (inserts) encoder.records[encoder.next] = record;
    encoder.next += is_settled != is_known;
    search = is_settled ? started : continued;
    next_byte = is_settled ? later_byte : next_byte;
    taken += is_settled;
  }
  encoder.prefix = search.prefix % kWarpBytes;
  return taken;
}

// Takes one byte, for a group whose search found a whole round of rows full. Such a string may lie
// anywhere, and only the records tell where. That is slow, and rare even in a full dictionary.
__device__ void take_overflow(Encoder& encoder, unsigned byte) {
  const unsigned tag = byte * 256 + kOverflow;
  __syncwarp(group_lanes());  // Each lane reads records and columns that the others wrote.
  unsigned known = 0;
  const unsigned first = encoder.full_at - kStrings + threadIdx.x % kGroupSize;
#pragma unroll 8
  for (unsigned i = first; i < encoder.next; i += kGroupSize) {
    const auto [prefix, name] = encoder.records[i];
    const bool has_tag = tag_at(row_of(name), column_of(name)) == tag;
    if (has_tag && prefix % kWarpBytes == encoder.prefix) known = name % kWarpBytes;
  }
  for (int distance = 1; distance < kGroupSize; distance *= 2)
    known |= __shfl_xor_sync(group_lanes(), known, distance);
  if (known != 0) {
    encoder.prefix = known;
    return;
  }

  __syncwarp(group_lanes());  // All have finished reading before the table changes.
  for (unsigned row = 0;; row += kRowBytes) {
    uint16_t& slot = tag_at(row, own_column());
    const unsigned empties = __ballot_sync(group_lanes(), slot == kEmpty) & group_lanes();
    if (empties == 0) continue;
    if (empties >> threadIdx.x == 1) slot = tag;
    write(encoder, encoder.prefix, row + highest_bit(empties >> first_lane()) + 1);
    encoder.prefix = name_of_literal(byte);
    return;
  }
}

// Eight bytes from a multiple of eight, with zeros past the end.
__device__ uint64_t load_word(const uint8_t* __restrict__ bytes, size_t size, size_t at) {
  if (at + 8 <= size) return *reinterpret_cast<const uint64_t*>(bytes + at);
  uint64_t word = 0;
#pragma unroll 1
  for (size_t i = at; i < size; ++i) word |= uint64_t{bytes[i]} << 8 * (i - at);
  return word;
}

using Windows = uint64_t[kMostWarps][kWarpSize];  // 64 bytes of each group's input.

// A row of the block is a warp. A strip has `room` records to itself.
__global__ void __launch_bounds__(kMostWarps* kWarpSize)
    encode(const uint8_t* __restrict__ bytes, size_t size, int strip_bytes, size_t room,
           Record* records, int* __restrict__ counts) {
  __shared__ Windows windows;
  const unsigned lane = threadIdx.x;
  const size_t strip = (blockIdx.x * blockDim.y + threadIdx.y) * kGroups + lane / kGroupSize;
  // A group without a strip still takes part in its warp's ballots.
  const bool has_strip = strip * strip_bytes < size;
  const unsigned end = min((strip + 1) * strip_bytes, size);
  unsigned position = has_strip ? strip * strip_bytes + 1 : end;

  Encoder encoder{records + strip * room};
  // Hides how this pointer was made, or the compiler would make it again for every record.
  asm("" : "+l"(encoder.records));
  __builtin_assume(__isGlobal(encoder.records));
  if (has_strip) {
    clear(encoder);
    encoder.prefix = name_of_literal(bytes[position - 1]);
  }

  // A window is loaded a round before it is used, so it has to hold the bytes of two.
  static_assert(7 + 2 * kProbes + 1 < 8 * kGroupSize);
  const auto* const window = reinterpret_cast<const uint8_t*>(&windows[threadIdx.y][first_lane()]);
  unsigned window_start = position / 8 * 8;
  uint64_t word = load_word(bytes, size, window_start + 8 * (lane % kGroupSize));
  while (__any_sync(kAllLanes, position < end)) {
    windows[threadIdx.y][lane] = word;
    __syncwarp();  // Every lane reads all of its group's window.
    const uint8_t* const next = window + (position - window_start);
    window_start = position / 8 * 8;
    word = load_word(bytes, size, window_start + 8 * (lane % kGroupSize));

    // A byte makes at most one entry, so the dictionary cannot fill before the last of these.
    const int allowed = min(end - position, encoder.full_at - encoder.next);
    const int taken = run_round(encoder, next, allowed);
    position += taken;
    if (taken == 0 && allowed > 0) {
      take_overflow(encoder, next[0]);
      ++position;
    }
    __syncwarp();  // All have finished with the window and the table before they are replaced.
    if (encoder.next == encoder.full_at) clear(encoder);
  }

  if (!has_strip) return;
  write(encoder, encoder.prefix);
  write(encoder, name_of_literal(kEndCode));
  if (own_column() == 1) counts[strip] = encoder.next;
}

// ---- Scan: from the strips' sizes to their places ----

constexpr int kPeriod = kStrings + 1;  // Codes from one Clear to the next.

// Of the code that has `count` others between it and a Clear.
__device__ int width_of(int count) { return 32 - __clz(kFirstCode + count); }

// The bits of the first `count` codes after a Clear: 9 each, and one more from each power of two.
__device__ constexpr int bits_since_clear(int count) {
  int bits = 9 * count;
  for (int power = 512; power < kCodeLimit; power *= 2)
    if (kFirstCode + count > power) bits += kFirstCode + count - power;
  return bits;
}

// Where code number `index` of a strip starts. A code's width depends only on its place, not on the
// data, and that is what lets the codes be packed in parallel.
__device__ size_t bit_position(unsigned index) {
  if (index == 0) return 0;
  return 9 + size_t((index - 1) / kPeriod) * bits_since_clear(kPeriod) +
         bits_since_clear((index - 1) % kPeriod);
}

__device__ size_t packed_bytes(int count) { return (bit_position(count) + 7) / 8; }

// One block is enough for kMaxStrips.
__global__ void __launch_bounds__(kScanThreads)
    scan(const int* __restrict__ counts, int strips, size_t* __restrict__ ends) {
  __shared__ size_t totals[kScanThreads];
  const int run = blocks_for(strips, kScanThreads);
  const int first = threadIdx.x * run;
  const int last = min(first + run, strips);
  size_t own = 0;
  for (int strip = first; strip < last; ++strip) own += packed_bytes(counts[strip]);

  size_t sum = own;
  for (int distance = 1; distance < kScanThreads; distance *= 2) {
    totals[threadIdx.x] = sum;
    __syncthreads();  // All sums of this round are there.
    if (threadIdx.x >= distance) sum += totals[threadIdx.x - distance];
    __syncthreads();  // They have been read before the next round replaces them.
  }

  size_t end = sum - own;
  for (int strip = first; strip < last; ++strip) ends[strip] = end += packed_bytes(counts[strip]);
}

// ---- Pack: from names to bits, in their final place ----

// A block a strip, and a thread a code. It writes the one or two bytes that begin inside its code,
// and the next code is long enough to fill them.
__global__ void __launch_bounds__(kPackThreads)
    pack(const Record* __restrict__ records, size_t room, const int* __restrict__ counts,
         const size_t* __restrict__ ends, uint8_t* __restrict__ output) {
  __shared__ uint16_t code_at[kRows][kColumns];
  __shared__ uint16_t codes[kPeriod + 1];
  const auto code_of = [&](unsigned name) -> uint16_t& {
    return code_at[row_of(name) / kRowBytes][column_of(name)];
  };
  const int strip = blockIdx.x;
  const int count = counts[strip];
  records += strip * room;
  output += strip == 0 ? 0 : ends[strip - 1];

  // A dictionary at a time, from the Clear code that starts it.
  for (int first = 0; first < count; first += kPeriod) {
    const int own = min(kPeriod, count - first);
    // The Clear code and the strip's last two make no entry.
    const int entries = min(kStrings, count - first - 3);
#pragma unroll 4
    for (int i = threadIdx.x; i <= own; i += kPackThreads) {
      const Record record = first + i < count ? records[first + i] : Record{};
      codes[i] = record.name;
      if (i >= 1 && i <= entries) code_of(record.new_name) = kFirstCode + i - 1;
    }
    __syncthreads();  // Every place has its code.
    for (int i = threadIdx.x; i <= own; i += kPackThreads) {
      const unsigned name = codes[i];
      codes[i] = column_of(name) == 0 ? row_of(name) / kRowBytes : code_of(name);
    }
    __syncthreads();  // A thread needs its neighbour's code too.

    // Code i starts bits_since_clear(i - 1) after the end of the Clear code.
    const size_t origin = bit_position(first + 1);
    uint8_t* const out = output + origin / 8;
    for (int i = threadIdx.x; i < own; i += kPackThreads) {
      const int width = i > 0 ? width_of(i - 1) : first > 0 ? kMaxCodeBits : width_of(0);
      const int middle = origin % 8 + bits_since_clear(i);
      const int end = middle + width_of(i);
      const unsigned pair = codes[i] << (end - middle) | codes[i + 1];
      const int byte = (middle - width + 7) >> 3;
      out[byte] = pair >> (end - 8 * (byte + 1));
      if (8 * (byte + 1) < middle) out[byte + 1] = pair >> (end - 8 * (byte + 2));
    }
    __syncthreads();  // The codes have been read before the next dictionary's replace them.
  }
}

// As many as shared memory holds, unless that would leave multiprocessors idle.
int warps_per_block(int warps) {
  int device = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  const int fitting = (shared_bytes - sizeof(Windows)) / kWarpBytes;
  return std::min({kMostWarps, fitting, int(blocks_for(warps, multiprocessors))});
}

void launch_encode(const Problem& problem, const uint8_t* bytes, size_t room, Record* records,
                   int* counts) {
  const int warps = blocks_for(problem.strips, kGroups);
  const dim3 block(kWarpSize, warps_per_block(warps));
  const int shared_bytes = block.y * kWarpBytes;
  check(cudaFuncSetAttribute(encode, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  encode<<<blocks_for(warps, block.y), block, shared_bytes>>>(
      bytes, problem.size, problem.strip_bytes, room, records, counts);
}

}  // namespace

void compress(const Problem& problem, uint8_t* host_output, size_t* host_ends) {
  if (problem.strips == 0) return;
  const size_t room = max_codes(problem.strip_bytes);
  DeviceBuffer<uint8_t> bytes(problem.size);
  StagedCopier copier;
  copier.upload(bytes.data(), problem.bytes, problem.size);
  DeviceBuffer<uint8_t> output(problem.strips * max_compressed_bytes(problem.strip_bytes));
  DeviceBuffer<Record> records(problem.strips * room);
  DeviceBuffer<int> counts(problem.strips);
  DeviceBuffer<size_t> ends(problem.strips);

  launch_encode(problem, bytes.data(), room, records.data(), counts.data());
  scan<<<1, kScanThreads>>>(counts.data(), problem.strips, ends.data());
  pack<<<problem.strips, kPackThreads>>>(records.data(), room, counts.data(), ends.data(),
                                         output.data());
  check(cudaGetLastError());

  ends.download(host_ends);
  copier.download(host_output, output.data(), host_ends[problem.strips - 1]);
}

}  // namespace lzw
