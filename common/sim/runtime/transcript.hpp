// All that passes between a program and the device, in order. The server writes it down, and can hold
// a later run of the program to it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpbook::sim {

struct Passage {
  enum class Kind : std::uint32_t {
    order,     // Begins each launch, copy or fill: its kernel, shape, addresses and value.
    sent,      // An upload, a kernel's arguments, or host memory that a kernel uses.
    received,  // A download, or host memory that a kernel wrote.
    overflow,  // There was more than may be kept, and the rest is missing.
  };

  struct Heading {
    Kind kind{};
    // The allocation that the bytes are of, numbered from 1 as they are met, and where in it.
    std::uint32_t place = 0;
    std::uint64_t offset = 0;
    std::uint64_t caller = 0;  // A HostTag.
    std::uint64_t size = 0;
  };

  Heading heading;
  std::string bytes;
};

// The order of a copy begins so, and that of a launch with its kernel's symbol.
inline constexpr std::string_view kCopyOrder = "copy ";

using Transcript = std::vector<Passage>;

inline constexpr std::uint64_t kMostTranscriptBytes = 60 << 20;  // On a case.

inline bool is_whole(const Transcript& passages) {
  return passages.empty() || passages.back().heading.kind != Passage::Kind::overflow;
}

// What the server does with a program. Under the middle two, it ends the program at the first passage
// that is not of the kind and size of the script's.
enum class Conduct : std::uint8_t {
  whole,
  replayed,  // No kernel runs. The program receives the script's bytes.
  altered,   // The bits that are set in the script's bytes are flipped in what the program sends.
  shapes,    // No kernel runs and no data moves. It ends after kMostShapes launches.
};

inline constexpr int kMostShapes = 4096;

struct Script {
  Conduct conduct = Conduct::whole;
  Transcript passages;
};

void append(std::string& file, Passage::Heading heading, std::string_view bytes);
std::string encode(const Script& script);
// These leave out a last passage that was cut short.
Transcript decode_transcript(std::string_view file);
Script decode_script(std::string_view file);

}  // namespace warpbook::sim
