// The secret from which a class's cases are drawn.
#pragma once

#include <cstdint>
#include <filesystem>

namespace warpbook::grade {

// The file holds one whole number. No message quotes it.
std::uint64_t read_seed(const std::filesystem::path& path);

// This workbook's own, which is drawn on first use and kept in .grading-seed.
std::uint64_t workbook_seed();

}  // namespace warpbook::grade
