#include "io/table/cells.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

namespace warpbook::io::table {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kMinusSign = "−";
constexpr std::size_t kNone = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::size_t count_leading_digits(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Moves the digits before the decimal mark from `text` to `plain`, without thousands separators.
void take_whole_part(std::string_view& text, char mark, std::string& plain) {
  const std::size_t leading = count_leading_digits(text);
  const bool may_be_grouped = leading >= 1 && leading <= 3 && text[0] != '0';
  plain += text.substr(0, leading);
  text.remove_prefix(leading);
  if (!may_be_grouped || text.starts_with(mark)) return;
  for (const char* separator : {".", ",", " ", "'", "’", "\u00A0", "\u202F"}) {
    const std::size_t before = text.size();
    for (auto rest = text; take_prefix(rest, separator) && count_leading_digits(rest) == 3;
         text = rest) {
      plain += rest.substr(0, 3);
      rest.remove_prefix(3);
    }
    if (text.size() != before) return;
  }
}

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), folded(text)) != words.end();
}

bool is_missing(std::string_view cell) {
  if (!take_prefix(cell, "-")) take_prefix(cell, "+");
  return is_among(cell,
                  {"",      "nan",    "inf",  "infinity", "∞",         "na",      "n/a",   "n.a.",
                   "<na>",  "null",   "none", "nil",      "missing",   "?",       ".",     "-",
                   "--",    "–",      "—",    "#n/a",     "#div/0!",   "#value!", "#ref!", "#name?",
                   "#num!", "#null!", "\\n",  "unknown",  "undefined", "tbd"});
}

bool is_date_or_time(std::string_view cell) {
  if (!is_digit(cell[0])) return false;
  const auto count = [&](char c) { return std::count(cell.begin(), cell.end(), c); };
  const bool dotted = cell.size() == 10 && cell[2] == '.' && cell[5] == '.';
  return dotted || count('-') == 2 || count('/') == 2 || count(':') > 0;
}

bool resembles_number(std::string_view cell) {
  if (cell >= "０" && cell < "：") return true;  // Starts with a full-width digit.
  const std::size_t digit = cell.find_first_of(kDigits);
  if (digit == kNone) return false;
  const bool letters_for_digits = cell.find_first_not_of("0123456789.,+-Ool") == kNone;
  std::string_view before = cell.substr(0, digit);
  for (const char* sign : {"-", "−", "–", "€", "£", "¥", "\u00A0"}) take_prefix(before, sign);
  return letters_for_digits || before.find_first_not_of("+-.,$(<>~='\"` ") == kNone;
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::kEmpty;
  if (parse_number<double>(cell, '.') || parse_number<double>(cell, ',')) return CellKind::kNumber;
  if (is_missing(cell)) return CellKind::kMissing;
  return resembles_number(cell) && !is_date_or_time(cell) ? CellKind::kGarbled : CellKind::kWord;
}

template <class T>
std::optional<T> parse_number(std::string_view cell, char mark) {
  std::string plain;
  if (take_prefix(cell, "-") || take_prefix(cell, kMinusSign))
    plain = "-";
  else
    take_prefix(cell, "+");
  if (cell.empty() || (!is_digit(cell[0]) && cell[0] != mark)) return std::nullopt;
  take_whole_part(cell, mark, plain);
  if (cell == ",") return std::nullopt;  // "1," is a number and a delimiter.
  if (take_prefix(cell, {&mark, 1})) plain += '.';
  if (cell.starts_with('.')) return std::nullopt;
  plain += cell;

  T value{};
  const char* const end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  if (stop != end) return std::nullopt;
  // from_chars does not say at which end a number is out of range.
  return error == std::errc{} ? value : static_cast<T>(std::strtod(plain.c_str(), nullptr));
}

template std::optional<float> parse_number(std::string_view, char);
template std::optional<double> parse_number(std::string_view, char);

bool is_total(std::string_view label) {
  return is_among(label, {"total", "totals", "grand total", "sum"});
}

bool names_identifiers(std::string_view name) {
  return is_among(name, {"id", "index", "idx", "no", "no.", "nr", "nr.", "#", "row", "unnamed: 0",
                         "label", "class", "category", "cluster"});
}

bool names_values(std::string_view name) {
  return is_among(name, {"value", "values", "key", "keys", "number", "numbers", "count", "data"});
}

bool is_nearly_number(std::string_view cell) {
  if (cell.find_first_of(kDigits) == kNone || is_date_or_time(cell)) return false;
  const std::size_t space = cell.find(' ');
  return count_letters(cell) <= 1 ||
         (space != kNone && kind_of(cell.substr(space + 1)) == CellKind::kNumber);
}

std::size_t count_letters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](unsigned char c) { return std::isalpha(c); });
}

std::string folded(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = std::tolower(static_cast<unsigned char>(c));
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kShownBytes = 48;
  std::size_t size = std::min(text.size(), kShownBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // Within a letter.
  std::string shown(text.substr(0, size));
  std::replace_if(shown.begin(), shown.end(), [](unsigned char c) { return std::iscntrl(c); }, ' ');
  return "'" + shown + (size < text.size() ? "...'" : "'");
}

}  // namespace warpbook::io::table
