#include "edition/files.hpp"

#include <fmt/core.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/process.hpp"

namespace warpbook::edition {

namespace fs = std::filesystem;

File load(const fs::path& path) {
  return {
      .bytes = io::read_file(path),
      .is_executable = (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

void save(const fs::path& path, const File& file) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) throw InputError(fmt::format("cannot write {}: {}", path.string(), error.message()));
  io::write_whole(path, [&](const fs::path& partial) {
    io::write_file(partial, file.bytes);
    if (file.is_executable)
      fs::permissions(partial,
                      fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
  });
}

void save_all(const fs::path& folder, const Files& files) {
  for (const auto& [path, file] : files) save(folder / path, file);
}

void write_zip(const fs::path& path, const Files& files) {
  const io::ScratchFolder scratch;
  save_all(scratch.path(), files);
  io::write_whole(path, [&](const fs::path& partial) {
    // Python is wherever Meson is. It stores each argument under its last name.
    io::Command zip{.arguments = {"python3", "-I", "-m", "zipfile", "-c", fs::absolute(partial)}};
    for (const fs::path& entry : fs::directory_iterator(scratch.path()))
      zip.arguments.push_back(entry);
    if (const io::Completion zipped = io::run(zip); !zipped.succeeded())
      throw SystemError(fmt::format("cannot write {}: {}", path.string(), zipped.output));
  });
}

}  // namespace warpbook::edition
