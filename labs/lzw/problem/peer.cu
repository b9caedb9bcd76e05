// The benchmark's peer: nvTIFF's LZW encoder, on a grey image with a row for each strip.
//
// nvTIFF always applies TIFF's predictor, which replaces each byte with its difference from the one
// before, and makes text harder to compress. So it is given each strip's running sums, whose
// differences are the strip itself. The host works those out, outside the device time.
#if !__has_include(<nvtiff.h>)
#error "nvTIFF is not installed, so this peer is left out. docs/setup.md says how to add it."
#else
#include <nvtiff.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "cuda/device_buffer.cuh"
#include "lzw/lzw.hpp"

namespace lzw {
namespace {

void check_tiff(nvtiffStatus_t status, int line = __builtin_LINE()) {
  if (status == NVTIFF_STATUS_SUCCESS) return;
  // In these words, `bench` takes it as a reason to try a smaller problem.
  if (status == NVTIFF_STATUS_ALLOCATOR_FAILURE) throw std::runtime_error("nvTIFF: out of memory");
  throw std::runtime_error("nvTIFF error " + std::to_string(status) + " at line " +
                           std::to_string(line) + " of the peer");
}

void write_running_sums(const Problem& problem, uint8_t* sums) {
  const int cores = std::max(std::thread::hardware_concurrency(), 1u);
  const size_t length = problem.strip_bytes;
  std::vector<std::jthread> threads(std::clamp<int>(problem.size >> 20, 1, cores));
  const size_t step = threads.size() * length;
  for (size_t thread = 0; thread < threads.size(); ++thread)
    threads[thread] = std::jthread([=] {
      for (size_t at = thread * length; at < problem.size; at += step)
        std::partial_sum(problem.bytes + at, problem.bytes + at + length, sums + at,
                         std::plus<uint8_t>());
    });
}

void describe_image(const Problem& problem, nvtiffEncodeParams_t parameters) {
  nvtiffImageInfo_t image{};
  image.image_width = problem.strip_bytes;
  image.image_height = problem.strips;
  image.compression = NVTIFF_COMPRESSION_LZW;
  image.photometric_int = NVTIFF_PHOTOMETRIC_MINISBLACK;
  image.planar_config = NVTIFF_PLANARCONFIG_CONTIG;
  image.samples_per_pixel = 1;
  image.bits_per_pixel = 8;
  image.bits_per_sample[0] = 8;
  image.sample_format[0] = NVTIFF_SAMPLEFORMAT_UINT;
  check_tiff(nvtiffEncodeParamsSetImageInfo(parameters, &image));

  nvtiffImageGeometry_t geometry{};
  geometry.type = NVTIFF_IMAGE_STRIPED;
  geometry.strile_height = 1;
  check_tiff(nvtiffEncodeParamsSetImageGeometry(parameters, &geometry));
}

// nvTIFF answers with a whole file, which is little-endian.
struct TiffFile {
  std::vector<uint8_t> bytes;

  const uint8_t* part(size_t at, size_t size) const {
    if (at + size > bytes.size()) throw std::runtime_error("nvTIFF's file is cut short");
    return bytes.data() + at;
  }

  uint32_t number(size_t at, size_t size = 4) const {
    uint32_t value = 0;
    std::memcpy(&value, part(at, size), size);
    return value;
  }

  // Where the 32-bit values of a tag start. An entry is a tag, a type, a count, and then either a
  // single value or the place of several.
  size_t values_of(uint32_t tag) const {
    constexpr size_t kEntryBytes = 12;
    const size_t directory = number(4);
    for (size_t i = 0; i < number(directory, 2); ++i) {
      const size_t entry = directory + 2 + i * kEntryBytes;
      if (number(entry, 2) == tag && number(entry + 2, 2) == NVTIFF_TAG_TYPE_LONG)
        return number(entry + 4) == 1 ? entry + 8 : number(entry + 8);
    }
    throw std::runtime_error("nvTIFF's file lacks tag " + std::to_string(tag));
  }
};

void copy_strips(const TiffFile& file, int strips, uint8_t* output, size_t* ends) {
  constexpr uint32_t kStripOffsets = 273;
  constexpr uint32_t kStripByteCounts = 279;
  const size_t offsets = file.values_of(kStripOffsets);
  const size_t sizes = file.values_of(kStripByteCounts);
  size_t end = 0;
  for (int strip = 0; strip < strips; ++strip) {
    const size_t size = file.number(sizes + 4 * strip);
    std::memcpy(output + end, file.part(file.number(offsets + 4 * strip), size), size);
    ends[strip] = end += size;
  }
}

}  // namespace

void compress(const Problem& problem, uint8_t* output, size_t* ends) {
  if (problem.strips == 0) return;
  if (problem.size % problem.strip_bytes != 0)
    throw std::runtime_error("nvTIFF's strips are an image's rows, so the last cannot be shorter");
  // Made once, as part of start-up.
  static nvtiffEncoder_t encoder = nullptr;
  static nvtiffEncodeParams_t parameters = nullptr;
  static std::vector<uint8_t> sums;
  static TiffFile file;
  if (encoder == nullptr) {
    check_tiff(nvtiffEncoderCreate(&encoder, nullptr, nullptr, nullptr));
    check_tiff(nvtiffEncodeParamsCreate(&parameters));
  }

  sums.resize(problem.size);
  write_running_sums(problem, sums.data());
  const DeviceBuffer<uint8_t> image(sums.data(), sums.size());
  uint8_t* pixels = image.data();
  describe_image(problem, parameters);
  check_tiff(nvtiffEncodeParamsSetInputs(parameters, &pixels, 1));
  check_tiff(nvtiffEncode(encoder, &parameters, 1, nullptr));
  check_tiff(nvtiffEncodeFinalize(encoder, &parameters, 1, nullptr));

  size_t header_bytes = 0;
  size_t strips_bytes = 0;
  check_tiff(nvtiffGetBitstreamSize(encoder, &parameters, 1, &header_bytes, &strips_bytes));
  file.bytes.resize(header_bytes + strips_bytes);
  check_tiff(nvtiffWriteTiffBuffer(encoder, &parameters, 1, file.bytes.data(), file.bytes.size(),
                                   nullptr));
  copy_strips(file, problem.strips, output, ends);
}

}  // namespace lzw
#endif
