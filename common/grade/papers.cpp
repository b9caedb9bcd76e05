#include "grade/papers.hpp"

#include "io/files.hpp"

namespace warpbook::grade {

std::vector<Marks> write_papers(Gradebook& book) {
  std::filesystem::create_directories(book.folder / "feedback");
  std::vector<Marks> all;
  for (Student& student : book.students) {
    const Marks& marks = all.emplace_back(marks_of(book, student));
    student.marks = marks.recorded();
    io::write_file(book.folder / "feedback" / student.feedback, feedback_text(marks));
  }
  write_record(book);
  io::write_file(book.folder / "summary.txt", summary_text(book, all));
  io::write_file(book.folder / "grades.csv", grades_csv(all));
  return all;
}

std::string printable(std::string_view text) {
  std::string plain;
  for (const unsigned char byte : text)
    plain += (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F ? '?' : byte;
  return plain;
}

}  // namespace warpbook::grade
