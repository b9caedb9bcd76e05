#include "bench/sizes.hpp"

namespace warpbook::bench {

std::vector<std::size_t> halvings(std::size_t most, std::size_t least) {
  std::vector<std::size_t> sizes{most};
  while (least > 0 && sizes.back() / 2 >= least) sizes.push_back(sizes.back() / 2);
  return sizes;
}

std::optional<BreakEven> find_break_even(
    std::span<const std::size_t> sizes,
    const std::function<std::optional<Race>(std::size_t size)>& race) {
  BreakEven found;
  while (!sizes.empty()) {
    const std::size_t middle = sizes.size() / 2;
    const std::optional<Race> result = race(sizes[middle]);
    if (!result) return std::nullopt;
    const bool won = result->stage_seconds < result->reference_seconds;
    (won ? found.smallest_won : found.largest_lost) = result;
    sizes = won ? sizes.subspan(middle + 1) : sizes.first(middle);
  }
  return found;
}

}  // namespace warpbook::bench
