// A tree of files held in memory, and the ways to put it on disk.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace warpbook::edition {

struct File {
  std::string bytes;
  bool is_executable = false;
};

using Files = std::map<std::string, File>;  // By relative path.

File load(const std::filesystem::path& path);

// Makes the folders above it too. The file is whole or untouched.
void save(const std::filesystem::path& path, const File& file);

void save_all(const std::filesystem::path& folder, const Files& files);

// The archive is whole or untouched.
void write_zip(const std::filesystem::path& path, const Files& files);

}  // namespace warpbook::edition
