// Gives the files in a gradebook their verdicts. What has one already is left alone, so a run that
// was stopped goes on where it was.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "grade/gradebook.hpp"

namespace warpbook::grade {

// Those with a file that lacks a verdict, or a time that the rubric asks for, by their places.
std::vector<std::size_t> waiting_students(const Gradebook& book);

// Throws InputError if the sandbox would show the workbook, the book's folder or one of `secrets`.
void require_hidden(const Gradebook& book, std::vector<std::filesystem::path> secrets);

// Checks up to `processes` stages at once. Timing comes last, and has the machine to itself.
// Throws SystemError, before it begins, if the sandbox does not work or a GPU is wanting.
void grade_students(const Gradebook& book, const std::vector<std::size_t>& students,
                    std::size_t processes, const std::function<void(const std::string&)>& announce);

}  // namespace warpbook::grade
