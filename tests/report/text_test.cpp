#include "report/text.hpp"

#include <doctest/doctest.h>

namespace warpbook::report {
namespace {

TEST_CASE("figures are shown to three digits, in a unit that suits them") {
  CHECK(grouped(999) == "999");
  CHECK(grouped(1048576) == "1,048,576");
  CHECK(significant(0.03125) == "0.0312");
  CHECK(significant(999.7) == "1,000");
  CHECK(duration(93.14e-6) == "93.1 us");
  CHECK(duration(0.25) == "250 ms");
  CHECK(rate(2.714e12, "B") == "2.71 TB/s");
}

TEST_CASE("a ratio that rounds to 1 is neither more nor less") {
  CHECK(ratio(1001, 1000) == "about the same");
  CHECK(ratio(1000, 1001) == "about the same");
  CHECK(ratio(1000, 1010) == "1.01x more");
  CHECK(ratio(3000, 1000) == "3x less");
}

TEST_CASE("columns line up, and a short row has no trailing spaces") {
  CHECK(columns("lr", {{"name", "n"}, {"a", "100"}, {"b"}}) == "  name    n\n  a     100\n  b\n");
}

}  // namespace
}  // namespace warpbook::report
