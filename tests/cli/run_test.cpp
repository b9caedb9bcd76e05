// `run` with a user's own files.
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "support/driver.hpp"

namespace warpbook::testing {
namespace {

std::vector<std::string> run_v0(const std::string& lab, std::vector<std::string> options) {
  options.insert(options.begin(), {"run", lab, "v0", "--backend", "sim"});
  return options;
}

TEST_CASE("an output that cannot be written, or would replace a file in use, is refused first") {
  const io::ScratchFolder folder;
  const std::string input = folder / "points.svg";
  const std::string stage = folder / "stage.cu";
  // Neither would get any further, so a refusal for the output has come before the work.
  io::write_file(input, "1,NaN\n");
  io::write_file(stage, "no program");
  std::filesystem::create_symlink(input, folder / "link.svg");
  const auto refused = [&](std::vector<std::string> options, const std::string& phrase) {
    options.insert(options.end(), {"--input", input, "--file", stage});
    check_refused(run_v0("kmeans", options), {phrase});
  };
  for (const std::string option : {"--output", "--draw"}) {
    refused({option, folder / "absent/a.svg"}, "No such file or directory");
    refused({option, folder.path()}, "it is a folder");
    refused({option, folder / "link.svg"}, "would replace the input");
    refused({option, stage}, "would replace the stage");
  }
  refused({"--output", folder / "a.svg", "--draw", folder / "./a.svg"}, "would replace");
  refused({"--draw", folder / "a.png"}, "must end in .svg");
  CHECK(io::read_file(input) == "1,NaN\n");
  CHECK_FALSE(std::filesystem::exists(folder / "a.svg"));
}

TEST_CASE("a job past the simulator's memory is refused, and a long one is announced first") {
  check_refused({"run", "sort", "v3", "--solutions", "--backend", "sim", "--keys", "1000000000"},
                {"7.5 GiB of device memory, and the simulator has 4.0 GiB"});
  const io::ScratchFolder folder;
  io::write_file(folder / "stage.cu", "#error stops here\n");
  check_ends(run_v0("sort", {"--keys", "1000000", "--file", folder / "stage.cu"}), 1,
             {"warp instructions, which can keep the simulator busy for hours", "stops here"});
}

TEST_CASE("a graph's path, matrix and picture use the file's own vertex numbers") {
  const io::ScratchFolder folder;
  io::write_file(folder / "a&b.csv", "from;to;km\r\n907;35;1,5\r\n35;0;2\r\n");
  const auto result =
      driver_json(run_v0("floyd", {"--input", folder / "a&b.csv", "--path", "907", "0", "--output",
                                   folder / "d.csv", "--draw", folder / "d.svg"}))["result"];
  CHECK(result["path"] == nlohmann::json{907, 35, 0});
  CHECK(result["vertex_numbers"] == nlohmann::json{0, 35, 907});
  CHECK(io::read_file(folder / "d.csv") == "0,inf,inf\n2,0,inf\n3.5,1.5,0\n");
  for (const char* part : {"a&#38;b.csv<", ">907<", ">3.5<", ">no path<"})
    CHECK(contains(io::read_file(folder / "d.svg"), part));
}

TEST_CASE("every lab that takes a table gives one result for all its forms, and draws it") {
  const io::ScratchFolder folder;
  const std::string input = folder / "table";
  const std::string picture = folder / "picture.svg";
  const auto result = [&](const std::string& lab, std::vector<std::string> options) {
    options.insert(options.end(), {"--input", input});
    return driver_json(run_v0(lab, options))["result"];
  };
  for (const std::string text :
       {"1,2\n4,6\n4,7000\n",
        "\xEF\xBB\xBFsep=;\r\nSpring "
        "survey;;\r\n;;\r\nname;x;y;\r\nM\xFCller;1;2,0;\r\n\"a;b\";4;6;\r\nc;4;7.000;\r\n",
        "x\ty\tkind\n1\t2\tred\n4\t6\tred\n4\t7 000\tblue\n"}) {
    INFO(text);
    io::write_file(input, text);
    CHECK(result("reduce", {})["sum"] == 7017);
    CHECK(result("kmeans", {"--clusters", "2", "--draw", picture})["inertia"] == 12.5);
    CHECK(contains(io::read_file(picture), ": 2 points<"));
    CHECK(result("distances", {"--draw", picture})["max"] == 3 * 3 + 6998 * 6998);
    CHECK(contains(io::read_file(picture), ">4.897201e+07<"));
    result("sort", {"--columns", contains(text, "sep=") ? "3" : "2", "--output", folder / "keys"});
    CHECK(io::read_file(folder / "keys") == "2\n6\n7000\n");
  }
}

TEST_CASE("error rates are drawn against the SNR, or for recorded signals against the user") {
  const io::ScratchFolder folder;
  const std::string picture = folder / "rates.svg";
  const auto printed =
      driver_json(run_v0("sic", {"--users", "2", "--symbols", "20", "--draw", picture}));
  CHECK(printed["result"]["symbols"] == 20);
  for (const char* part :
       {"SNR in dB", "20 symbols each", "user 0, the weakest", "user 1", "r='3'"})
    CHECK(contains(io::read_file(picture), part));

  io::write_file(folder / "signals", "1,-1,1,1\n");
  io::write_file(folder / "sent", "1,1\n");
  std::vector<std::string> recorded =
      run_v0("sic", {"--input", folder / "signals", "--draw", picture});
  check_refused(recorded, {"needs --sent"});
  recorded.insert(recorded.end(), {"--sent", folder / "sent"});
  check_ends(recorded, 0, {"bit_error_rates: 0.5"});
  CHECK(contains(io::read_file(picture), "user, weakest first"));
}

}  // namespace
}  // namespace warpbook::testing
