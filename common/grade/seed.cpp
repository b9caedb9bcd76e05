#include "grade/seed.hpp"

#include <fmt/core.h>

#include <limits>
#include <random>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/options.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::grade {

std::uint64_t read_seed(const std::filesystem::path& path) {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  const std::string text = io::read_text(path);
  try {
    return io::parse_integer("the seed", io::trim(text), 0, kLargest);
  } catch (const InputError&) {
    throw InputError(
        fmt::format("{} has to hold one whole number, from 0 to {}", path.string(), kLargest));
  }
}

std::uint64_t workbook_seed() {
  // Programs that read JSON often keep numbers as doubles.
  constexpr std::uint64_t kLargestExact = std::uint64_t{1} << std::numeric_limits<double>::digits;
  const std::filesystem::path path = toolchain::installation().root / ".grading-seed";
  if (!std::filesystem::exists(path)) {
    std::random_device entropy;
    io::write_private_file(path, fmt::format("{}\n", std::uniform_int_distribution<std::uint64_t>(
                                                         0, kLargestExact)(entropy)));
  }
  return read_seed(path);
}

}  // namespace warpbook::grade
