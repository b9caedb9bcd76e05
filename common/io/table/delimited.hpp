// Tables as text: CSV and its relatives.
#pragma once

#include <filesystem>

#include "io/table.hpp"

namespace warpbook::io::table {

template <class T>
void read_delimited(const std::filesystem::path& path, const TableRequest& request,
                    const TakeRow<T>& take_row);

}  // namespace warpbook::io::table
