// What has been released into a student's copy. It tells their edits from ours, and tells Meson
// which labs there are.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "edition/files.hpp"

namespace warpbook::edition {

inline constexpr const char* kRecordName = "edition.txt";

using Record = std::map<std::string, std::string>;  // The fingerprint of each file, by its path.

// Line ends do not count, since git may change them.
std::string fingerprint_of(const File& file);

File to_file(const Record& record);

// Throws InputError if the file is not a record.
Record read_record(const std::filesystem::path& path);

}  // namespace warpbook::edition
