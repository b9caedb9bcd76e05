#include <algorithm>
#include <csignal>

#include "sim/simulated.hpp"

namespace warpbook::test {
namespace {

const toolchain::Program& program() {
  static const toolchain::Program built = compiled(sim_test_file("runtime/host_mistakes.cu"));
  return built;
}

profile::Simulation run(const std::string& scenario) {
  return simulated(program(), {.arguments = {scenario}});
}

void check_names_marks(const sim::Finding& finding, const std::string& scenario) {
  const std::set<int> marked = marked_lines(program().source, scenario);
  const std::set<int> named = named_lines(finding);
  INFO(report::describe(finding));
  REQUIRE(!marked.empty());
  CHECK(std::includes(named.begin(), named.end(), marked.begin(), marked.end()));
}

void check_reported(const std::string& kind, const std::vector<std::string>& scenarios) {
  for (const std::string& scenario : scenarios) {
    const sim::Record record = run(scenario).record;
    INFO(scenario, " gave: ", complaints(record));
    CHECK(!record.findings.empty());
    if (record.findings.empty()) continue;
    CHECK(kind_of(record.findings.front()) == kind);
    check_names_marks(record.findings.front(), scenario);
  }
}

TEST_CASE("misused pointers and handles are reported at their host lines") {
  check_reported("bad-pointer",
                 {"double_free", "wrong_free", "host_follows_device_pointer", "destroyed_stream",
                  "host_free_of_device_memory", "host_uses_freed_pinned", "copy_from_freed"});
}

TEST_CASE("faulty copies and fills are reported at their host lines") {
  check_reported("bad-copy", {"copy_to_variable_name", "copy_into_wild_pointer", "overlapping_copy",
                              "fill_too_long"});
}

TEST_CASE("a negative size is named as one, and is not taken for a missing sizeof") {
  check_reported("bad-copy", {"negative_copy"});
  const std::string report = complaints(run("negative_copy").record);
  CHECK(report.find("a size of -12 bytes") != std::string::npos);
  CHECK(report.find("sizeof missing") == std::string::npos);
}

TEST_CASE("a launch that the card refuses is reported at its host line") {
  check_reported("bad-launch", {"empty_grid", "shared_without_opt_in"});
}

TEST_CASE("the host touching what unfinished work uses is a host race") {
  check_reported("host-race",
                 {"managed_read_too_soon", "upload_source_reused", "time_read_too_soon",
                  "waits_for_other_stream", "query_taken_for_granted", "saved_too_soon"});
}

TEST_CASE("work on unordered streams that shares bytes is a race") {
  check_reported("race", {"unordered_kernels", "non_blocking_stream", "stream_created_later"});
}

TEST_CASE("a download of unset bytes is blamed when the program then fails") {
  check_reported("uninitialized", {"half_written_result"});
}

TEST_CASE("leaks from one line make one warning and no finding") {
  const profile::Simulation leaky = run("leak");
  check_sound(leaky);
  REQUIRE(leaky.record.warnings.size() == 1);
  CHECK(kind_of(leaky.record.warnings[0]) == "leak");
  check_names_marks(leaky.record.warnings[0], "leak");
}

TEST_CASE("kernel output that the host never waits for is shown with a warning") {
  const profile::Simulation hasty = run("unwaited_output");
  CHECK(hasty.completion.output == "hello\n");
  REQUIRE(hasty.record.warnings.size() == 1);
  CHECK(kind_of(hasty.record.warnings[0]) == "lost-output");
}

TEST_CASE("the record outlives the program however it ends") {
  const std::pair<std::string, int> endings[] = {{"aborts", 128 + SIGABRT},
                                                 {"throws", 128 + SIGABRT},
                                                 {"crashes", 128 + SIGSEGV},
                                                 {"exits_at_once", 5}};
  for (const auto& ending : endings) {
    INFO(ending.first);
    const profile::Simulation ended = run(ending.first);
    CHECK(ended.completion.exit_status == ending.second);
    CHECK(ended.record.launches.size() == 1);
    CHECK(ended.record.totals[sim::Counter::global_store_bytes] == 64 * sizeof(int));
  }
}

TEST_CASE("a crash in host code is traced to its line") {
  const sim::Record record = run("crashes").record;
  REQUIRE(record.warnings.size() == 1);
  check_names_marks(record.warnings[0], "crashes");
}

TEST_CASE("a loop that ignores a failed device is ended") {
  const profile::Simulation stuck = run("ignores_a_fault_for_ever");
  CHECK(stuck.completion.exit_status == 1);
  CHECK(stuck.record.findings.size() == 1);
}

TEST_CASE("a runtime call that the simulator lacks stops the run and is named") {
  const profile::Simulation stopped = run("uses_textures");
  CHECK(!stopped.completion.succeeded());
  REQUIRE(stopped.record.unsupported);
  CHECK(stopped.record.unsupported->message.find("cudaGetTextureObject") != std::string::npos);
  check_names_marks(*stopped.record.unsupported, "uses_textures");
}

}  // namespace
}  // namespace warpbook::test
