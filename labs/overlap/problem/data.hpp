// What a stage is given and what it answers, and how it is called.
#pragma once

#include <memory>

#include "harness/unwritten.hpp"
#include "harness/wire.hpp"
#include "overlap/overlap.hpp"

namespace overlap {

struct Input {
  std::vector<unsigned> values;
  int rounds = 0;
  int steps = 0;
  int room = 0;
};

struct Output {
  std::vector<unsigned> results;
  int unpinned_arrays = 0;  // Of the caller's two, as `allocate` gave them.
};

inline Output blank_output(const Input& input) {
  return {warpbook::unwritten<unsigned>(input.values.size())};
}

// The caller's arrays, in the memory that the stage allocates. They are made and filled untimed.
struct HostArrays {
  using Problem = Input;

  explicit HostArrays(const Input& input);
  void clear_answer() const;
  warpbook::wire::Arrays answer() const;  // As of an Output.

  std::unique_ptr<unsigned, void (*)(unsigned*)> values;
  std::unique_ptr<unsigned, void (*)(unsigned*)> results;
  Job job;
  int unpinned_arrays;
};

void call(HostArrays& arrays);

}  // namespace overlap
