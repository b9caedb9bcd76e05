#include "io/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "io/errors.hpp"

namespace warpbook::io {

namespace fs = std::filesystem;

namespace {

std::ifstream open_to_read(const fs::path& path) {
  if (fs::is_directory(path))
    throw InputError(fmt::format("cannot read {}: it is a folder", path.string()));
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return file;
}

void decode_text(const fs::path& path, std::string& text, bool starts_file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.find('\0') != std::string::npos)
    throw InputError(fmt::format("{} is not UTF-8 text; save it as UTF-8", path.string()));
  std::size_t kept = 0;
  for (std::size_t i = starts_file && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
       i < text.size(); ++i) {
    if (text[i] != '\r')
      text[kept++] = text[i];
    else if (text[i + 1] != '\n')
      text[kept++] = '\n';
  }
  text.resize(kept);
}

void fill_for(const fs::path& path, const fs::path& partial, std::string_view bytes) {
  std::ofstream file(partial, std::ios::binary);
  if (!(file << bytes).flush())
    throw SystemError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << open_to_read(path).rdbuf();
  return std::move(bytes).str();
}

std::string read_text(const fs::path& path) {
  std::string text = read_file(path);
  decode_text(path, text, true);
  return text;
}

LineReader::LineReader(const fs::path& path)
    : path_(path), file_(std::make_unique<std::ifstream>(open_to_read(path))) {}

LineReader::~LineReader() = default;

std::optional<std::string_view> LineReader::next() {
  if (offset_ >= block_.size()) {
    // A block runs to a line feed, and holds several lines if they end in carriage returns.
    if (!std::getline(*file_, block_)) {
      if (file_->bad()) throw SystemError(fmt::format("cannot read all of {}", path_.string()));
      block_.clear();
      return std::nullopt;
    }
    block_ += '\n';
    decode_text(path_, block_, !begun_);
    begun_ = true;
    offset_ = 0;
  }
  const auto line = std::string_view(block_).substr(offset_, block_.find('\n', offset_) - offset_);
  offset_ += line.size() + 1;
  return line;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path way = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !way.empty() && *way.begin() != "..";
}

void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("cannot write {}: {}", path.string(), cause));
  };
  if (fs::is_directory(path)) throw refuse("it is a folder");
  // A pipe or a terminal cannot be replaced by renaming.
  if (fs::exists(path) && !fs::is_regular_file(path)) return write(path);

  const fs::path target = fs::weakly_canonical(path);
  const fs::path partial = fmt::format("{}.{}.partial", target.string(), gettid());
  if (!std::ofstream(partial)) throw refuse(std::strerror(errno));
  try {
    write(partial);
    fs::rename(partial, target);
  } catch (...) {
    fs::remove(partial);
    throw;
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_whole(path, [&](const fs::path& partial) { fill_for(path, partial, bytes); });
}

void write_private_file(const fs::path& path, std::string_view bytes) {
  write_whole(path, [&](const fs::path& partial) {
    fs::permissions(partial, fs::perms::owner_read | fs::perms::owner_write);
    fill_for(path, partial, bytes);
  });
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "warpbook-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    throw SystemError(fmt::format("cannot make {}: {}", pattern, std::strerror(errno)));
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace warpbook::io
