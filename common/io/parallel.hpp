// Spreads independent pieces of work over the machine's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace warpbook::io {

std::size_t core_count();

// Calls `work` for every index below `count`, lowest first. Rethrows what a call throws.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t threads = core_count());

// The same over [begin, end) ranges of at most `chunk` indexes.
void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t begin, std::size_t end)>& work);

}  // namespace warpbook::io
