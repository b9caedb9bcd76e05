#include "toolchain/compile.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/fingerprint.hpp"
#include "io/process.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes kTimeLimit{10};

class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open((folder / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0)
      throw SystemError(fmt::format("cannot lock {}: {}", folder.string(), std::strerror(errno)));
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

// The device flags are fixed here, so that counts do not move with Meson's build type.
std::vector<std::string> nvcc_arguments(const Recipe& recipe) {
  const Installation& tools = installation();
  std::vector<std::string> arguments{
      tools.nvcc,
      "-ccbin",
      tools.host_compiler,
      "-std=c++20",
      "-O2",
      "-lineinfo",
      // With these the simulator can walk from a runtime call back to the host line that made it.
      "-Xcompiler=-g1,-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge",
      fmt::format("-gencode=arch=compute_{0},code={1}_{0}", recipe.architecture,
                  recipe.machine_code ? "sm" : "compute"),
      // The static runtime cannot be replaced by the simulator.
      "-cudart=shared",
      "--no-device-link",
      "-L" + tools.cuda_libraries.string(),
      "-Xlinker=-rpath," + tools.cuda_libraries.string(),
      fs::absolute(recipe.source).lexically_normal(),
  };
  arguments.insert(arguments.end(), recipe.objects.begin(), recipe.objects.end());
  arguments.insert(arguments.end(), recipe.flags.begin(), recipe.flags.end());
  return arguments;
}

// nvcc pastes its arguments between double quotes into shell commands of its own, and the name of
// the source file into a list with commas.
void refuse_what_nvcc_mangles(const Recipe& recipe, const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments)
    if (argument.find_first_of(argument.starts_with("-D") ? "$`\n" : "$`\n\"\\") !=
        std::string::npos)
      throw InputError(fmt::format(
          "nvcc cannot take {}: it passes $, `, \", \\ and line breaks to a shell", argument));
  if (recipe.source.filename().string().find(',') != std::string::npos)
    throw InputError(fmt::format("nvcc cannot compile a file with a comma in its name: rename {}",
                                 recipe.source.string()));
}

// The files named in a Makefile rule, which has one a line as nvcc writes it.
std::vector<fs::path> prerequisites(std::string_view rule) {
  std::vector<fs::path> files;
  rule.remove_prefix(rule.find(" : ") + 3);
  for (std::string_view line : io::split_lines(rule)) {
    std::string name(io::trim(line));
    std::erase(name, '\\');
    if (!io::trim(name).empty()) files.push_back(fs::absolute(io::trim(name)));
  }
  return files;
}

std::string manifest_line(const fs::path& file) {
  const std::string content = fs::is_regular_file(file) ? io::read_file(file) : "missing";
  return fmt::format("{} {}", io::fingerprint(content), file.string());
}

// A manifest lists every file that went into a program, each with its fingerprint. Returns those
// files, unless one has changed.
std::optional<std::vector<fs::path>> current_inputs(const fs::path& manifest) {
  if (!fs::exists(manifest)) return std::nullopt;
  const std::string text = io::read_file(manifest);
  std::vector<fs::path> inputs;
  for (const std::string_view line : io::split_lines(text))
    if (line != manifest_line(inputs.emplace_back(line.substr(line.find(' ') + 1))))
      return std::nullopt;
  return inputs;
}

// Leaves the program, its PTX and the list of its headers in `scratch`.
io::Completion run_nvcc(const Recipe& recipe, std::vector<std::string> arguments,
                        const io::ScratchFolder& scratch) {
  arguments.insert(arguments.end(), {"--keep", "--keep-dir", scratch.path(), "-MMD", "-MF",
                                     scratch / "headers.d", "-o", scratch / "program"});
  Access access{.readable = recipe.headers, .writable = {scratch.path()}};
  access.readable.push_back(fs::absolute(recipe.source).lexically_normal());
  access.readable.insert(access.readable.end(), recipe.objects.begin(), recipe.objects.end());
  return run_in(recipe.sandbox, access,
                {.arguments = std::move(arguments),
                 .environment = {{"TMPDIR", scratch.path()}},
                 .time_limit = kTimeLimit});
}

}  // namespace

Build compile(const Recipe& recipe) {
  const std::vector<std::string> arguments = nvcc_arguments(recipe);
  refuse_what_nvcc_mangles(recipe, arguments);
  const std::string key = fmt::format("{}\n{}\n{}", installation().nvcc_version,
                                      fmt::join(arguments, "\n"), io::read_file(recipe.source));
  const fs::path entry =
      (recipe.sandbox ? recipe.sandbox->cache : installation().cache) / io::fingerprint(key);
  Build build{.succeeded = true,
              .program = {.source = fs::absolute(recipe.source).lexically_normal(),
                          .executable = entry / "program",
                          .ptx = entry / "program.ptx",
                          .architecture = recipe.architecture,
                          .sandbox = recipe.sandbox}};

  fs::create_directories(entry);
  const FolderLock lock(entry);
  if (auto inputs = current_inputs(entry / "manifest")) {
    build.messages = io::read_file(entry / "messages");
    build.inputs = std::move(*inputs);
    return build;
  }

  fs::remove(entry / "manifest");
  const io::ScratchFolder scratch;
  const io::Completion nvcc = run_nvcc(recipe, arguments, scratch);
  build.succeeded = nvcc.succeeded();
  build.messages = nvcc.timed_out ? "nvcc ran out of time\n" : nvcc.output;
  if (!build.succeeded) return build;

  fs::remove(build.program.executable);  // It may be running.
  fs::copy_file(scratch / "program", build.program.executable);
  fs::copy_file(scratch / (recipe.source.stem().string() + ".ptx"), build.program.ptx,
                fs::copy_options::overwrite_existing);
  build.inputs = prerequisites(io::read_file(scratch / "headers.d"));
  build.inputs.insert(build.inputs.end(), recipe.objects.begin(), recipe.objects.end());
  std::string manifest;
  for (const fs::path& file : build.inputs) manifest += manifest_line(file) + '\n';
  io::write_file(entry / "messages", build.messages);
  io::write_file(entry / "manifest", manifest);
  return build;
}

}  // namespace warpbook::toolchain
