#include "fuzz/readers.hpp"

#include <doctest/doctest.h>

namespace warpbook::fuzz {

TEST_CASE("each reader accepts its seeds, and survives their being cut short anywhere") {
  for (const Reader& reader : readers())
    for (const std::string& seed : reader.seeds) {
      INFO(reader.name, ": ", seed);
      CHECK(reader.read(seed));
      for (std::size_t size = 0; size < seed.size(); size += 1 + size / 100)
        CHECK_NOTHROW(reader.read(seed.substr(0, size)));
    }
}

}  // namespace warpbook::fuzz
