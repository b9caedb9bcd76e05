// The handouts and docs against the code that they describe.
#include <sstream>

#include "io/files.hpp"
#include "report/markdown.hpp"
#include "report/recording.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::report {
namespace {

TEST_CASE("the generated parts of every page are current") {
  for (const std::filesystem::path& page : pages_with_generated_parts())
    CHECK_MESSAGE((regenerate(page, lab::all_labs()) == io::read_text(page)), page,
                  "; run ./warpbook record --pages-only");
}

TEST_CASE("every recorded time is the median of several samples") {
  for (const lab::Lab& each : lab::all_labs()) {
    const Recording recording = load_recording(each);
    for (const bench::Results& results : recording.benchmarks)
      for (const bench::Row& row : results.rows)
        if (row.is_measured) CHECK_MESSAGE(row.time.samples >= 3, each.name, ": ", row.name);
  }
}

TEST_CASE("on its headline benchmark, each recorded solution gains on the one before") {
  for (const lab::Lab& each : lab::all_labs()) {
    const Recording recording = load_recording(each);
    if (recording.benchmarks.empty()) continue;
    for (const bench::Row& row : recording.benchmarks.front().rows) {
      if (!row.speed_up) continue;
      INFO(each.name, ": ", row.name);
      if (row.name == lab::kTuned)
        CHECK(row.speed_up->time <= 3);
      else
        CHECK(std::max(row.speed_up->time, row.speed_up->whole_call) >= 1.1);
    }
  }
}

// Each line of the README's first block of this kind, but for "...", is a part of `whole`.
void check_readme_quotes(const std::string& kind, const std::string& whole) {
  const std::string readme = io::read_text(toolchain::installation().root / "README.md");
  const std::size_t start = readme.find("```" + kind);
  REQUIRE(start != std::string::npos);
  std::istringstream block(readme.substr(readme.find('\n', start) + 1));
  for (std::string line; std::getline(block, line) && line != "```";)
    if (line != "...") CHECK_MESSAGE(testing::contains(whole, line), line, "\nis not in\n", whole);
}

TEST_CASE("the README opens with a real kernel, and what profile says of it") {
  check_readme_quotes(
      "cpp", io::read_text(toolchain::installation().root / "solutions/transpose/v2_tiled.cu"));
  check_readme_quotes("text",
                      testing::driver({"profile", "transpose", "v2", "--solutions"}).output);
}

TEST_CASE("every link between pages and to files leads somewhere") {
  const std::filesystem::path& root = toolchain::installation().root;
  std::vector<std::filesystem::path> pages{root / "README.md"};
  for (const char* folder : {"docs", "handouts", "solutions"})
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder))
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
  for (const std::filesystem::path& page : pages) {
    std::string text = io::read_text(page);
    // A lambda in a block of code is no link.
    for (std::size_t at = 0; (at = text.find("```", at)) != std::string::npos;)
      text.erase(at, text.find("```", at + 3) + 3 - at);
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      if (!target.starts_with("http"))
        CHECK_MESSAGE(std::filesystem::exists(page.parent_path() / target), page, ": ", target);
    }
  }
}

}  // namespace
}  // namespace warpbook::report
