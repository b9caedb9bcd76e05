// What the text of one cell means.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpbook::io::table {

enum class CellKind {
  kEmpty,
  kNumber,   // With either decimal mark.
  kMissing,  // Stands in for a number: NaN, inf, NA, ?, #DIV/0!
  kGarbled,  // Meant as a number: 1.2.3, 5 cm, $4, 1O
  kWord,     // A name, a label or a date.
};

CellKind kind_of(std::string_view cell);

// The number in a cell whose decimal mark is `mark`, '.' or ','. Thousands may be grouped.
// T is float or double; a number too large for it is infinite.
template <class T>
std::optional<T> parse_number(std::string_view cell, char mark);

// Whether a row's label is a word such as "Total".
bool is_total(std::string_view label);

// Whether a column's name is one such as "id" or "class", whose numbers measure nothing.
bool names_identifiers(std::string_view name);

// Whether a word is one such as "value", which can only be a column's name.
bool names_values(std::string_view name);

// Whether a word may be a number with something stray before it: "x12", "about 12".
bool is_nearly_number(std::string_view cell);

std::size_t count_letters(std::string_view text);

// Lower case, to compare with known words.
std::string folded(std::string_view text);

// A user's text for a message: quoted, cut short and without control characters.
std::string excerpt(std::string_view text);

}  // namespace warpbook::io::table
