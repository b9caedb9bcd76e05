// The benchmark's peer on the host: a tuned encoder on all of the CPU's cores. It launches nothing.
//
// A plain encoder spends its time on a branch that cannot be predicted: is the string known? This
// one has no such branch. Its dictionary is a table with a place for every prefix and byte, and a
// core works on several strips in step, so that their chains of loads overlap.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>
#include <thread>
#include <vector>

#include "lzw/problem/data.hpp"

namespace lzw {
namespace {

constexpr int kStripsInStep = 4;  // More than this overflow a core's L2 cache.
constexpr int kStripsPerTask = 8 * kStripsInStep;
// A little more than 4096 places a byte, so that the rows fall on different cache sets.
constexpr unsigned kRowLength = (1 << kMaxCodeBits) + 32;

// Stores four bytes at a time, so its buffer needs that many to spare.
struct BitWriter {
  uint8_t* out = nullptr;
  uint32_t bits = 0;
  int pending = 0;

  void write(unsigned code, unsigned next_code) {
    const int width = std::bit_width(next_code);
    bits = bits << width | code;
    pending += width;
    const uint32_t word = __builtin_bswap32(bits << (32 - pending));
    std::memcpy(out, &word, sizeof word);
    out += pending / 8;
    pending %= 8;
  }
};

struct Chain {
  std::array<uint16_t, 256 * kRowLength> table{};  // All zeros between strips.
  std::array<unsigned, kCodeLimit> places{};       // Of each code in the table.
  Bytes rest;
  unsigned prefix = 0;
  unsigned next_code = kFirstCode;
  BitWriter writer;

  void start(Bytes strip, uint8_t* out) {
    prefix = strip.front();
    rest = strip.subspan(1);
    writer = {out};
    writer.write(kClearCode, kFirstCode);
  }

  // How many bytes it can take before the strip ends or the dictionary may fill.
  size_t safe_steps() const { return std::min<size_t>(rest.size(), kCodeLimit - next_code); }

  // Each place names the prefix that was due when it was filled, so `places` is the output too.
  void write_and_clear() {
    BitWriter local = writer;
    for (unsigned code = kFirstCode; code < next_code; ++code) {
      local.write(places[code] % kRowLength, code);
      table[places[code]] = 0;
    }
    writer = local;
  }

  void restart_if_full() {
    if (next_code < kCodeLimit) return;
    write_and_clear();
    writer.write(kClearCode, kCodeLimit);
    next_code = kFirstCode;
  }

  // Returns the end of the strip's output.
  uint8_t* finish() {
    write_and_clear();
    writer.write(prefix, next_code);
    writer.write(kEndCode, next_code + 1);
    next_code = kFirstCode;
    return writer.out + (writer.pending > 0);
  }
};

// A core's dictionaries. On small pages they would overflow its TLB.
constexpr size_t kHugePage = 1 << 21;
struct alignas(kHugePage) Workspace {
  std::array<Chain, kStripsInStep> chains;

  static void* operator new(size_t bytes) {
    void* const memory = ::operator new(bytes, std::align_val_t{kHugePage});
    madvise(memory, bytes, MADV_HUGEPAGE);  // Only a wish, which the system may refuse.
    return memory;
  }
  static void operator delete(void* memory) {
    ::operator delete(memory, std::align_val_t{kHugePage});
  }
};

void step(Chain& chain, unsigned byte, unsigned& prefix, unsigned& next_code) {
  const unsigned place = byte * kRowLength + prefix;
  const unsigned code = chain.table[place];
  const unsigned if_new = code == 0 ? ~0u : 0;
  chain.table[place] = code | (next_code & if_new);
  chain.places[next_code] = place;
  next_code -= if_new;
  prefix = code | (byte & if_new);
}

// Runs `kCount` chains in step until one of them has no bytes left.
template <int kCount>
void run_in_step(Chain* chains) {
  for (;;) {
    size_t steps = kCodeLimit;
    for (int c = 0; c < kCount; ++c) steps = std::min(steps, chains[c].safe_steps());
    if (steps == 0) return;

    unsigned prefixes[kCount];
    unsigned next_codes[kCount];
    for (int c = 0; c < kCount; ++c)
      prefixes[c] = chains[c].prefix, next_codes[c] = chains[c].next_code;
    for (size_t i = 0; i < steps; ++i)
      [&]<size_t... c>(std::index_sequence<c...>) {
        (step(chains[c], chains[c].rest[i], prefixes[c], next_codes[c]), ...);
      }(std::make_index_sequence<kCount>{});
    for (int c = 0; c < kCount; ++c) {
      chains[c].prefix = prefixes[c], chains[c].next_code = next_codes[c];
      chains[c].rest = chains[c].rest.subspan(steps);
      chains[c].restart_if_full();
    }
  }
}

// Encodes the strips from `first` to `last`. Each has `room` bytes of `staged` to itself.
void encode_strips(const Problem& problem, int first, int last, Chain* chains, uint8_t* staged,
                   size_t room, size_t* sizes) {
  for (int group = first; group < last; group += kStripsInStep) {
    const int count = std::min(kStripsInStep, last - group);
    for (int c = 0; c < count; ++c)
      chains[c].start(strip_of(problem, group + c), staged + (group + c) * room);
    if (count == kStripsInStep) run_in_step<kStripsInStep>(chains);
    for (int c = 0; c < count; ++c) {
      run_in_step<1>(&chains[c]);
      sizes[group + c] = chains[c].finish() - (staged + (group + c) * room);
    }
  }
}

// Cores take tasks as they come and never wait for each other, so a slow one holds up nobody.
template <class Task>
void share_out(int strips, size_t cores, const Task& task) {
  std::atomic<int> next = 0;
  std::vector<std::jthread> threads(cores);
  for (size_t core = 0; core < cores; ++core)
    threads[core] = std::jthread([&, core] {
      for (int first = 0; (first = next.fetch_add(kStripsPerTask)) < strips;)
        task(core, first, std::min(first + kStripsPerTask, strips));
    });
}

}  // namespace

void compress(const Problem& problem, uint8_t* output, size_t* ends) {
  // Made once, as part of start-up. Fresh pages in every call would time the system, not LZW.
  static std::vector<std::unique_ptr<Workspace>> workspaces(
      std::max(std::thread::hardware_concurrency(), 1u));
  static std::vector<uint8_t> staged;
  const size_t room = max_compressed_bytes(problem.strip_bytes) + sizeof(uint32_t);
  staged.resize(problem.strips * room);

  share_out(problem.strips, workspaces.size(), [&](size_t core, int first, int last) {
    if (!workspaces[core]) workspaces[core] = std::make_unique<Workspace>();
    encode_strips(problem, first, last, workspaces[core]->chains.data(), staged.data(), room, ends);
  });
  std::partial_sum(ends, ends + problem.strips, ends);
  share_out(problem.strips, workspaces.size(), [&](size_t /*core*/, int first, int last) {
    for (int strip = first; strip < last; ++strip) {
      const size_t begin = strip == 0 ? 0 : ends[strip - 1];
      std::memcpy(output + begin, &staged[strip * room], ends[strip] - begin);
    }
  });
}

}  // namespace lzw
