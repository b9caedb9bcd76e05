// The stage's caller. It is linked with every stage.
#include <cuda_runtime_api.h>

#include <algorithm>

#include "overlap/problem/data.hpp"

namespace overlap {
namespace {

unsigned* array_for(const Input& input) {
  unsigned* const array = allocate(std::max(static_cast<int>(input.values.size()), 1));
  if (array == nullptr) throw std::runtime_error("overlap::allocate returned a null pointer");
  return array;
}

bool is_pinned(const unsigned* array) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, array) == cudaSuccess &&
         attributes.type == cudaMemoryTypeHost;
}

}  // namespace

HostArrays::HostArrays(const Input& input)
    : values(array_for(input), release),
      results(array_for(input), release),
      job{values.get(), results.get(), static_cast<int>(input.values.size()),
          input.rounds, input.steps,   input.room},
      unpinned_arrays(!is_pinned(job.values) + !is_pinned(job.results)) {
  std::ranges::copy(input.values, values.get());
}

void HostArrays::clear_answer() const {
  std::fill_n(job.results, job.n, warpbook::kUnwritten<unsigned>);
}

warpbook::wire::Arrays HostArrays::answer() const {
  return {std::as_bytes(std::span(job.results, job.n)),
          std::as_bytes(std::span(&unpinned_arrays, 1))};
}

void call(HostArrays& arrays) { scramble(arrays.job); }

}  // namespace overlap
