#include "io/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace warpbook::io {

std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t threads) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min(count, threads); ++i)
    others.push_back(std::async(std::launch::async, drain));
  drain();
  for (std::future<void>& other : others) other.get();
}

void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& work) {
  parallel_for((count + chunk - 1) / chunk, [&](std::size_t index) {
    work(index * chunk, std::min(count, (index + 1) * chunk));
  });
}

}  // namespace warpbook::io
