// Every reader of bytes that this project wrote, in the form that a fuzzer needs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbook::fuzz {

struct Reader {
  std::string name;
  // Whether the bytes were accepted. A refusal is fine; anything that this throws is a fault.
  bool (*read)(std::string_view bytes);
  std::vector<std::string> seeds;  // Each is accepted.
};

std::vector<Reader> readers();

}  // namespace warpbook::fuzz
