// Searches over a benchmark's sizes.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "bench/results.hpp"

namespace warpbook::bench {

// `most`, half of that, and so on while that is `least` or more. With a `least` of 0, `most` alone.
std::vector<std::size_t> halvings(std::size_t most, std::size_t least);

// Bisects sizes that run from large to small. Empty as soon as a race has no result.
std::optional<BreakEven> find_break_even(
    std::span<const std::size_t> sizes,
    const std::function<std::optional<Race>(std::size_t size)>& race);

}  // namespace warpbook::bench
