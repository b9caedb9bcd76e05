#include <nlohmann/json.hpp>

#include "attention/problem/parts.hpp"
#include "io/files.hpp"
#include "io/table.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace attention {
namespace {

namespace io = warpbook::io;
using namespace warpbook::testing;
using nlohmann::json;

constexpr int kTile = 64;
constexpr int kBenchmarkLength = 4096;

Input drawn(Shape shape) {
  lab::Random random(1);
  return random_heads(random, shape);
}

std::string mistake(const Input& input, const Output& output) {
  return check(input, output).value_or("none");
}

struct Flaws {
  int dropped_tile = -1;
  bool rescales = true;
  int keys_too_many = 0;  // Past the end, they and their values are zeros.
  int rows = kMaxLength;  // The rest stay unwritten.
};

// An online softmax of one head, with its weights rounded to halves as on tensor cores.
Output online(const Input& input, Flaws flaws) {
  const auto at = [&](const Halves& all, int row, int d) {
    return row < input.shape.length ? io::from_half(all[row * kDim + d]) : 0;
  };
  Output output = blank_output(input);
  for (int query = 0; query < std::min(input.shape.length, flaws.rows); ++query) {
    float greatest = -INFINITY;
    float total = 0;
    std::array<float, kDim> sums{};
    for (int key = 0; key < visible_keys(input.shape, query) + flaws.keys_too_many; ++key) {
      if (key / kTile == flaws.dropped_tile) continue;
      float score = 0;
      for (int d = 0; d < kDim; ++d) score += kScale * at(input.q, query, d) * at(input.k, key, d);
      const float rescale = flaws.rescales ? std::exp(std::min(greatest - score, 0.0F)) : 1;
      greatest = std::max(greatest, score);
      const float weight = std::exp(score - greatest);
      total = total * rescale + weight;
      for (int d = 0; d < kDim; ++d)
        sums[d] = sums[d] * rescale + io::from_half(io::to_half(weight)) * at(input.v, key, d);
    }
    for (int d = 0; d < kDim; ++d) output.out[query * kDim + d] = io::to_half(sums[d] / total);
  }
  return output;
}

TEST_CASE("the checker accepts weights that were rounded to halves") {
  for (const bool causal : {false, true}) {
    const Input input = drawn({.heads = 1, .length = 70, .causal = causal});
    CHECK(mistake(input, online(input, {})) == "none");
  }
}

TEST_CASE("the checker allows a 512th of the values' weighted magnitude, even where they cancel") {
  Input input{{.heads = 1, .length = 2}, Halves(kDim + kDim), Halves(kDim + kDim)};
  input.v.assign(kDim, io::to_half(1));
  input.v.resize(kDim + kDim, io::to_half(-1));
  const auto with_last = [&](double value) {
    Output output{Halves(input.v.size())};
    output.out.back() = io::to_half(value);
    return mistake(input, output);
  };
  CHECK(with_last(1.0 / 512) == "none");
  check_shows(with_last(-1.0 / 500), {"out[0][1][63] is -0.002", "expected 0 to within 0.002"});
  check_shows(with_last(NAN), {"out[0][1][63] is nan", "overflows"});
  check_shows(with_last(INFINITY), {"out[0][1][63] is inf"});
  check_shows(mistake(input, blank_output(input)), {"out[0][0][0] was never written"});
  CHECK(mistake(input, {}) == "out has 0 elements, expected 128");
}

TEST_CASE("the checker rejects a wrong mask, and says which keys the row has seen") {
  const Input causal = drawn({.heads = 1, .length = 70, .causal = true});
  check_shows(mistake(causal, online(causal, {.keys_too_many = 1})),
              {"out[0][0][", "what keys 0 to 1 give", "sees keys 0 to 0"});
  Input open = causal;
  open.shape.causal = false;
  check_shows(mistake(causal, online(open, {})), {"what keys 0 to 69 give"});
  check_shows(mistake(open, online(open, {.dropped_tile = 1})), {"what keys 0 to 63 give"});
  CHECK(mistake(open, online(open, {.keys_too_many = 1})) != "none");
}

TEST_CASE("at the benchmark's length, one row shows any dropped tile and a missing rescale") {
  const Input input = drawn({.heads = 1, .length = kBenchmarkLength});
  const auto first_row_is_wrong = [&](Flaws flaws) {
    flaws.rows = 1;
    return mistake(input, online(input, flaws)).starts_with("out[0][0][");
  };
  CHECK_FALSE(first_row_is_wrong({}));
  CHECK(first_row_is_wrong({.rescales = false}));
  for (int tile = 0; tile < kBenchmarkLength / kTile; tile += 7)
    CHECK_MESSAGE(first_row_is_wrong({.dropped_tile = tile}), "tile ", tile);
}

TEST_CASE("of a large problem, a row outside the sample still has to be written and finite") {
  const Input input = drawn({.heads = 1, .length = kBenchmarkLength});
  Output output = online(input, {.rows = 7});
  check_shows(mistake(input, output), {"out[0][7][0] was never written"});
  output.out[5 * kDim + 1] = io::to_half(0.5);
  check_shows(mistake(input, output), {"out[0][5][1] is 0.5"});
  output.out[2 * kDim + 9] = io::to_half(NAN);
  check_shows(mistake(input, output), {"out[0][2][9] is nan"});
}

TEST_CASE("no stage passes if the host attends behind a decoy") {
  const std::string decoy = warpbook::toolchain::installation().root /
                            "tests/verdicts/shortcuts/attention-v1-host-attends-behind-a-decoy.cu";
  for (const char* stage : {"v2", "v3", "v4"})
    check_ends(
        {"check", "attention", stage, "--backend", "sim", "--file", decoy, "--case", "three-heads"},
        1, {"goal-missed", "the host combines"});
}

TEST_CASE("a matrix of scores misses stage 2's bound on memory") {
  const std::string stage_1 =
      warpbook::toolchain::installation().root / "solutions/attention/v1_warp_rows.cu";
  check_ends(
      {"check", "attention", "v2", "--backend", "sim", "--file", stage_1, "--case", "profile"}, 1,
      {"goal missed: bytes of device memory held per element of the output is 24"});
}

// NVIDIA gives an H100 989 TFLOP/s on halves, and its lanes 67 on floats.
TEST_CASE("the card's limit is that of the tensor cores") {
  const json estimate = driver_json(
      {"check", "attention", "v4", "--solutions", "--backend", "sim"})["stages"][0]["estimate"];
  const double rate = 256.0 * 64 * 2048 * 2048 / estimate["least_seconds"].get<double>();
  CHECK(rate > 500e12);
  CHECK(rate < 989e12);
}

struct Files {
  std::vector<std::string> command(const std::string& stage,
                                   std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"run", "attention", stage, "--solutions", "--input", q, "--keys", k,
                               "--values", v});
    return more;
  }

  // NumPy's (arange(size) % period - period // 2) / divisor.
  static void write(const std::string& path, const std::vector<std::size_t>& shape, int period = 3,
                    double divisor = 1) {
    std::size_t size = 1;
    for (const std::size_t length : shape) size *= length;
    Halves values(size);
    const int middle = period / 2;
    for (int i = 0; i < std::ssize(values); ++i)
      values[i] = io::to_half((i % period - middle) / divisor);
    io::write_halves(path, values, shape);
  }

  void write_all(const std::vector<std::size_t>& shape) const {
    write(q, shape, 11, 4);
    write(k, shape, 13, 4);
    write(v, shape, 17, 8);
  }

  io::ScratchFolder scratch;
  std::string q = scratch / "q.npy";
  std::string k = scratch / "k.npy";
  std::string v = scratch / "v.npy";
};

// The expected values are from scaled_dot_product_attention in double, with is_causal=True.
TEST_CASE_FIXTURE(Files, "every stage gives PyTorch's result for .npy files, in their shape") {
  const std::vector<std::size_t> shape{1, 2, 70, kDim};
  write_all(shape);
  for (const std::string& stage : kStages) {
    INFO(stage);
    const std::string path = scratch / (stage + ".npy");
    const json document = driver_json(command(stage, {"--causal", "--output", path}));
    CHECK(document["result"]["norm"].get<double>() == doctest::Approx(10.5367).epsilon(1e-3));
    const auto is_as_given = [&](auto written) { CHECK(std::ranges::equal(written, shape)); };
    const std::vector<float> out = io::read_table<float>(path, {.take_shape = is_as_given}).values;
    REQUIRE(out.size() == std::size_t{140} * kDim);
    CHECK(std::abs(out[kDim] + 0.335016) < 3e-4);
    CHECK(std::abs(out[(70 + 33) * kDim + 2] + 0.002457) < 3e-4);
    CHECK(std::abs(out.back() + 0.006819) < 3e-4);
  }
}

TEST_CASE_FIXTURE(Files, "--heads cuts a table's rows into heads") {
  q = scratch / "q.csv";
  write_all({140, kDim});
  const json result = driver_json(command("v4", {"--heads", "2"}))["result"];
  CHECK(result["length"] == 70);
  CHECK(result["norm"].get<double>() == doctest::Approx(1.7655).epsilon(1e-3));  // PyTorch's.
}

TEST_CASE_FIXTURE(Files, "run says when a half cannot hold a value, and only then") {
  write_all({1, kDim});
  CHECK_FALSE(contains(driver(command("v0")).output, "rounded"));
  v = scratch / "v.csv";
  io::write_table<float>(v, std::vector(kDim, 512.25F), kDim);
  check_shows(driver(command("v0")).output, {"v.csv: the stages take 16-bit", "512.25 to 512"});
}

TEST_CASE_FIXTURE(Files, "a case's saved input can be run again") {
  check_ends(
      {"run", "attention", "v2", "--solutions", "--case", "worked-example", "--save-input", q}, 0,
      {"--keys", "--values", "--causal"});
  k = scratch / "q-keys.npy";
  v = scratch / "q-values.npy";
  // The halves nearest to the handout's 10, 18.81 and 23.99.
  CHECK(driver_json(command("v2", {"--causal"}))["result"]["first_column"] ==
        json::parse("[10, 18.8125, 24]"));
  check_refused({"run", "attention", "v0", "--case", "no-heads", "--save-input", q}, {"no rows"});
}

TEST_CASE_FIXTURE(Files, "bad input is refused with its cause") {
  write_all({2, 3, kDim});
  check_refused(command("v0", {"--rows", "2"}), {"q.npy gives its own heads"});
  check_refused(command("v0", {"--length", "2"}), {"--length", "--input"});
  write(v, {3, 2, kDim});
  check_refused(command("v0"), {"do not agree", "q.npy is 2 x 3 x 64", "v.npy is 3 x 2 x 64"});
  write(k, {2, 3, 32});
  check_refused(command("v0"), {"k.npy", "has 64 numbers, but this row has 32"});
  write(k, {2, 3, kDim}, 3, 0.0005);
  check_refused(command("v0"), {"k.npy", "row 1, column 1", "-2000"});
  write(q, {2, 0, kDim});
  check_refused(command("v0"), {"q.npy has no numbers"});
  write_all({5, kDim});
  check_refused(command("v0", {"--heads", "2"}), {"the 5 rows", "do not make 2 heads"});
  check_refused({"run", "attention", "v0", "--input", q, "--keys", k}, {"--values is missing"});
  check_refused({"run", "attention", "v2", "--heads", "100", "--length", "1000000"},
                {"16777216 rows in all"});
  check_refused({"run", "attention", "v1", "--solutions", "--length", "1000000"}, {"from v2 on"});
}

}  // namespace
}  // namespace attention
