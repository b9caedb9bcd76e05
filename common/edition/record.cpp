#include "edition/record.hpp"

#include <fmt/core.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/fingerprint.hpp"

namespace warpbook::edition {

constexpr std::string_view kRecordHeading =
    "# A student edition of Warpbook, format 1. These files were released; do not edit the list.\n";

std::string fingerprint_of(const File& file) {
  std::string bytes = file.bytes;
  std::erase(bytes, '\r');
  return io::fingerprint(bytes);
}

File to_file(const Record& record) {
  std::string text(kRecordHeading);
  for (const auto& [path, fingerprint] : record) text += fmt::format("{} {}\n", fingerprint, path);
  return {text};
}

Record read_record(const std::filesystem::path& path) {
  const std::string text = io::read_text(path);
  if (!text.starts_with(kRecordHeading))
    throw InputError(fmt::format("{} was not written by this version of Warpbook", path.string()));
  Record record;
  for (const std::string_view line :
       io::split_lines(std::string_view(text).substr(kRecordHeading.size())))
    if (const std::size_t space = line.find(' '); space != std::string_view::npos)
      record.emplace(line.substr(space + 1), line.substr(0, space));
  return record;
}

}  // namespace warpbook::edition
