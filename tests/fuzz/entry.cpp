// libFuzzer's way in, for tests/fuzz/run. The last argument is a corpus folder named after a reader.
// With no argument, it lists the readers.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>

#include "fuzz/readers.hpp"
#include "io/files.hpp"

namespace {

bool (*chosen_reader)(std::string_view) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  const auto readers = warpbook::fuzz::readers();
  for (const auto& [name, read, seeds] : readers) {
    if (name != corpus.filename()) continue;
    chosen_reader = read;
    std::filesystem::create_directories(corpus);
    for (std::size_t i = 0; i < seeds.size(); ++i)
      warpbook::io::write_file(corpus / fmt::format("seed{}", i), seeds[i]);
    return 0;
  }
  for (const auto& reader : readers) fmt::print("{}\n", reader.name);
  std::exit(*count == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen_reader({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
