#include <nlohmann/json.hpp>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/image.hpp"
#include "lab/build.hpp"
#include "lab/runner.hpp"
#include "lzw/problem/parts.hpp"
#include "support/driver.hpp"

#if WARPBOOK_LIBTIFF
#include <tiffio.h>
#endif

namespace lzw {
namespace {

using namespace warpbook::testing;
namespace sim = warpbook::sim;
using nlohmann::json;
using Buffer = std::vector<std::uint8_t>;

// Codes of 9 bits, highest bit first.
Buffer nine_bit(const std::vector<int>& codes) {
  Buffer bytes((codes.size() * 9 + 7) / 8);
  for (std::size_t bit = 0; bit < codes.size() * 9; ++bit)
    bytes[bit / 8] |= (codes[bit / 9] >> (8 - bit % 9) & 1) << (7 - bit % 8);
  return bytes;
}

// The worked example in section 13 of the TIFF 6.0 specification.
const Buffer kExample{7, 7, 7, 8, 8, 7, 7, 6, 6};
const Buffer kExampleStrip = nine_bit({256, 7, 258, 8, 8, 258, 6, 6, 257});

std::string mistake_in(const Buffer& strip, std::optional<std::size_t> end = {}) {
  return check({kExample, kExample.size()}, {strip, {end.value_or(strip.size())}}).value_or("");
}

std::string container_of(Buffer bytes, std::size_t strip_bytes) {
  const Input input{std::move(bytes), strip_bytes};
  return make_container(input.problem(), reference(input));
}

json result_of(const std::string& stage, std::vector<std::string> options) {
  options.insert(options.begin(), {"run", "lzw", stage, "--solutions"});
  return driver_json(options)["result"];
}

// Returns the compressed size.
std::size_t check_round_trip(const std::string& stage, const std::string& path) {
  const io::ScratchFolder scratch;
  const json result = result_of(stage, {"--input", path, "--output", scratch / "packed"});
  result_of(stage, {"--decompress", "--input", scratch / "packed", "--output", scratch / "back"});
  CHECK(result["input_bytes"] == std::filesystem::file_size(path));
  CHECK(io::read_file(scratch / "back") == io::read_file(path));
  return result["compressed_bytes"];
}

TEST_CASE("the reference writes the specification's example") {
  CHECK(encode_strip(kExample) == kExampleStrip);
}

TEST_CASE("codes widen after 254, 766 and 1790, and the dictionary is cleared after 3836") {
  // Summed by hand: Clear, then a code a byte, then End.
  constexpr int kTo10 = 9 + 254 * 9, kTo11 = kTo10 + 512 * 10, kTo12 = kTo11 + 1024 * 11;
  constexpr int kToClear = kTo12 + 2046 * 12;
  const std::pair<int, int> bits_for_size[] = {
      {253, kTo10},     {254, kTo10 + 10},     {262, kTo10 + 9 * 10},
      {765, kTo11},     {766, kTo11 + 11},     {774, kTo11 + 9 * 11},
      {1789, kTo12},    {1790, kTo12 + 12},    {1798, kTo12 + 9 * 12},
      {3835, kToClear}, {3836, kToClear + 12}, {3837, kToClear + 12 + 2 * 9},
  };
  for (const auto& [size, bits] : bits_for_size) {
    INFO(size);
    const Buffer strip = encode_strip(without_repeats(size));
    CHECK(strip.size() == (bits + 7) / 8);
    Buffer decoded(size);
    CHECK_FALSE(decode_strip(strip, decoded).has_value());
    CHECK(decoded == without_repeats(size));
  }
}

TEST_CASE("the graded strips end on either side of each change of width") {
  const std::pair<std::string, int> boundaries[] = {
      {"ten-bits", 254}, {"eleven-bits", 766}, {"twelve-bits", 1790}, {"full-dictionary", 3836}};
  for (const auto& [name, codes] : boundaries) {
    INFO(name);
    const Input input = make_problem(find_case(find_lab(lab::all_labs(), "lzw"), name), 1);
    for (int strip = 0; strip < 3; ++strip)
      CHECK(encode_strip(strip_of(input.problem(), strip)).size() ==
            encode_strip(without_repeats(codes - 1 + strip)).size());
  }
}

TEST_CASE("the checker says what is wrong with a strip") {
  CHECK(mistake_in(kExampleStrip).empty());
  const std::pair<std::vector<int>, std::string> faults[] = {
      {{7, 258, 8, 8, 258, 6, 6, 257}, "does not start with the Clear code"},
      {{256, 7, 258, 8, 9, 258, 6, 6, 257}, "strip 0: decoded[4] is 9, expected 8"},
      {{256, 7, 259, 8, 8, 258, 6, 6, 257}, "code number 2, of 9 bits, is 259, which is not in"},
      {{256, 7, 258, 8, 8, 258, 6, 257}, "holds 8 bytes, expected 9"},
      {{256, 7, 258, 8, 8, 258, 6, 258, 257}, "goes past the 9 bytes"},
      {{256, 7, 258, 8, 8, 258, 6, 6}, "no End code"},
      {{256, 7, 258, 8, 8, 258, 6, 6, 257, 0}, "goes on after the End code"},
      {{256, 7, 7, 7, 8, 8, 7, 7, 6, 6, 257}, "take 13 bytes, expected 11"},
  };
  for (const auto& [codes, phrase] : faults)
    CHECK_MESSAGE(contains(mistake_in(nine_bit(codes)), phrase), mistake_in(nine_bit(codes)));
  CHECK(contains(mistake_in(kExampleStrip, warpbook::kUnwritten<std::size_t>), "never written"));
  CHECK(contains(mistake_in(kExampleStrip, 0), "ends[0] is 0"));
}

TEST_CASE("an empty file, one repeated byte and incompressible data round-trip") {
  const io::ScratchFolder scratch;
  const Buffer noise = lab::Random(1).integers<std::uint8_t>(9000, 0, 255);
  io::write_file(scratch / "empty", "");
  io::write_file(scratch / "same", std::string(5050, 'a'));
  io::write_file(scratch / "noise", std::string(noise.begin(), noise.end()));
  CHECK(check_round_trip("v4", scratch / "empty") == 0);
  // Strings of 1 to 100 bytes, between Clear and End.
  CHECK(check_round_trip("v4", scratch / "same") == (102 * 9 + 7) / 8);
  CHECK(check_round_trip("v4", scratch / "noise") > noise.size());
}

// The checker would accept a slightly longer answer, and `check` simulates a card with little shared
// memory. This asks for the reference's very bytes, on a card that holds several warps' tables.
sim::Record check_tuned_is_exact(const Input& input) {
  const lab::StageFile file = lab::tuned_file(find_lab(lab::all_labs(), "lzw"));
  const lab::Outcome outcome = lab::simulate_stage(
      lab::built_program(file, {.architecture = warpbook::toolchain::kModernArchitecture}), input);
  REQUIRE_MESSAGE(outcome.answer.has_value(), outcome.failure);
  CHECK(outcome.record.findings.empty());
  const Output& output = *outcome.answer;
  const Output expected = reference(input);
  REQUIRE(output.ends == expected.ends);
  CHECK(std::ranges::equal(Bytes(output.strips).first(output.bytes()),
                           Bytes(expected.strips).first(expected.bytes())));
  return outcome.record;
}

TEST_CASE("tuned writes the reference's bytes in every case") {
  for (const lab::Case& each : cases()) {
    INFO(each.name);
    check_tuned_is_exact(make_problem(each, 1));
  }
}

TEST_CASE("tuned stores a string whose rows are all full, and finds it again") {
  // With tuned's hash, the last two bytes of this noise are such a string.
  Buffer bytes = lab::Random(30).integers<std::uint8_t>(3896, 0, 255);
  const Buffer pair(bytes.end() - 2, bytes.end());
  for (int repeat = 0; repeat < 8; ++repeat) bytes.insert(bytes.end(), pair.begin(), pair.end());
  const std::size_t strip_bytes = bytes.size();
  bytes.resize(2 * strip_bytes);  // So that the warp has another strip under way.

  // Only the search for such a string shuffles, and it does so three times.
  CHECK(check_tuned_is_exact({bytes, strip_bytes}).totals[sim::Counter::shuffles] >= 2 * 3);
}

TEST_CASE("a container that is cut short, lengthened or damaged is refused") {
  lab::Random random(1);
  const Buffer original = make_prose(random, 3000);
  const std::string file = container_of(original, 1024);
  const std::string expected(original.begin(), original.end());
  REQUIRE(open_container(file) == expected);

  for (std::size_t size = 0; size < file.size(); ++size)
    CHECK_THROWS_AS(open_container(file.substr(0, size)), warpbook::InputError);
  CHECK_THROWS_AS(open_container(file + '\0'), warpbook::InputError);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string damaged = file;
    // Every other trial damages the header and the first codes.
    const std::int64_t last = trial % 2 == 0 ? 40 : std::ssize(file) - 1;
    for (std::int64_t left = random.integer(1, 3); left > 0; --left)
      damaged[random.integer(0, last)] = static_cast<char>(random.bits());
    if (damaged != file) CHECK_THROWS_AS(open_container(damaged), warpbook::InputError);
  }
}

TEST_CASE("bad input is refused with its cause, and nothing is written") {
  const io::ScratchFolder scratch;
  const std::string file = container_of(kExample, 9);
  const auto refused = [&](const std::string& bytes, const std::string& phrase) {
    io::write_file(scratch / "in", bytes);
    check_refused({"run", "lzw", "v0", "--decompress", "--input", scratch / "in", "--output",
                   scratch / "out"},
                  {phrase});
    CHECK_FALSE(std::filesystem::exists(scratch / "out"));
  };
  refused("plain text", "not a container");
  refused(file.substr(0, file.size() - 1), "cut short");
  refused(std::string(file).replace(4, 1, "\2"), "version 2");
  refused(std::string(file).replace(20, 8, "12345678"), "checksum");
  check_refused({"run", "lzw", "v0", "--decompress"}, {"needs --input"});
  check_refused({"run", "lzw", "v0", "--output", scratch / "out.tif"}, {"needs an image"});
  check_refused({"run", "lzw", "v0", "--strip-bytes", "0"}, {"--strip-bytes"});
  io::write_file(scratch / "long", std::string(kMaxStrips + 1, 'a'));
  check_refused({"run", "lzw", "v0", "--input", scratch / "long", "--strip-bytes", "1"},
                {"raise --strip-bytes to 2"});
}

#if WARPBOOK_LIBTIFF
// Compresses an image, and checks that libtiff decodes the same pixels. Returns the strips' size.
std::size_t check_tiff(const std::string& path, const std::string& strip_bytes, unsigned strips) {
  const io::ScratchFolder scratch;
  const json result = result_of(
      "v4", {"--input", path, "--strip-bytes", strip_bytes, "--output", scratch / "out.TIF"});
  const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen((scratch / "out.TIF").c_str(), "r"),
                                                    TIFFClose);
  REQUIRE(file != nullptr);
  CHECK(TIFFNumberOfStrips(file.get()) == strips);
  const io::Image image = io::read_image(path, [](const std::string&) {});
  std::vector<std::uint32_t> pixels(image.samples.size() / image.channels);
  REQUIRE(TIFFReadRGBAImageOriented(file.get(), image.width, image.height, pixels.data(),
                                    ORIENTATION_TOPLEFT, 1) == 1);
  Buffer samples;
  for (const std::uint32_t pixel : pixels)
    for (int channel = 0; channel < image.channels; ++channel)
      samples.push_back(pixel >> 8 * channel);
  CHECK(samples == image.samples);
  return result["compressed_bytes"];
}

TEST_CASE("libtiff reads grey and RGB images, with short strips and with full dictionaries") {
  const io::ScratchFolder scratch;
  lab::Random random(1);
  io::write_image(scratch / "rgb.ppm", {7, 5, 3, random.integers<std::uint8_t>(7 * 5 * 3, 0, 255)});
  check_tiff(scratch / "rgb.ppm", "50", 3);
  check_tiff(scratch / "rgb.ppm", "1", 5);
  // The first ends just as its dictionary fills.
  for (const int width : {3836, 9000}) {
    io::write_image(scratch / "grey.pgm", {width, 1, 1, without_repeats(width)});
    check_tiff(scratch / "grey.pgm", "8192", 1);
  }
}

TEST_CASE("libtiff reads camera.png, whose strips are as large as its own" *
          doctest::test_suite("data") * doctest::skip(!io::has_png())) {
  CHECK(check_tiff(data_file("camera.png"), "8192", 32) == 200097);
}
#else
TEST_CASE("a build without libtiff says so when a TIFF is asked for") {
  check_ends({"run", "lzw", "v0", "--input", "a.pgm", "--output", "a.tif"}, 3, {"need libtiff"});
}
#endif

TEST_CASE("alice29.txt round-trips" * doctest::test_suite("data")) {
  check_round_trip("v4", data_file("alice29.txt"));
}

}  // namespace
}  // namespace lzw
