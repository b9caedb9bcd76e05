#include "profile/host_lines.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::profile {
namespace {

// The line number in "FILE:LINE (discriminator N)" if FILE is `source`, and otherwise 0.
int line_in(std::string_view position, const std::filesystem::path& source) {
  const std::size_t colon = position.rfind(':');
  if (colon == std::string_view::npos) return 0;
  if (std::filesystem::path(position.substr(0, colon)).lexically_normal() != source) return 0;
  return static_cast<int>(
      std::strtol(std::string(position.substr(colon + 1)).c_str(), nullptr, 10));
}

// Fills in the line of each address. addr2line prints an address, then its position, then the
// positions of the calls into which that was inlined.
void look_up(const toolchain::Program& program, std::map<std::uint64_t, int>& lines) {
  io::Command command{.arguments = {toolchain::installation().addr2line, "--addresses", "--inlines",
                                    "--exe", program.executable}};
  for (const auto& [address, line] : lines)
    command.arguments.push_back(fmt::format("{:#x}", address));
  const io::Completion addr2line =
      toolchain::run_in(program.sandbox, {.readable = {program.executable}}, command);
  if (!addr2line.succeeded())
    throw SystemError(fmt::format("addr2line {}: {}", addr2line.describe(), addr2line.output));

  int* line = nullptr;
  for (const std::string_view row : io::split_lines(addr2line.output)) {
    if (row.starts_with("0x"))
      line = &lines[std::stoull(std::string(row), nullptr, 16)];
    else if (line != nullptr && *line == 0)
      *line = line_in(row, program.source);
  }
}

}  // namespace

std::vector<sim::SourceLine> find_host_lines(const toolchain::Program& program,
                                             const std::vector<sim::HostStack>& stacks) {
  std::map<std::uint64_t, int> lines;
  for (const sim::HostStack& stack : stacks)
    for (const std::uint64_t address : stack) lines[address] = 0;
  if (!lines.empty()) look_up(program, lines);

  std::vector<sim::SourceLine> found;
  for (const sim::HostStack& stack : stacks) {
    sim::SourceLine& where = found.emplace_back(sim::SourceLine{.file = program.source});
    for (const std::uint64_t address : stack)
      if (where.line == 0) where.line = lines[address];
  }
  return found;
}

}  // namespace warpbook::profile
