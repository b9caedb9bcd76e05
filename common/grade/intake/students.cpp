#include "grade/intake/students.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "grade/intake/names.hpp"
#include "grade/intake/platforms.hpp"

namespace warpbook::grade::intake {
namespace {

// A file, or a folder with all that is in it.
struct Branch {
  std::span<const Item> items;
  std::size_t depth = 0;

  const std::string& name() const { return items.front().place[depth]; }
  std::string stem() const { return without_extension(name()); }
  // A path that leads out of its archive is kept as one name.
  bool escapes() const { return name().find('/') != std::string::npos; }
  bool is_folder() const {
    const Item& last = items.back();
    return last.place.size() > depth + 1 || last.kind == Item::Kind::folder ||
           (last.kind == Item::Kind::unreadable && !is_cuda_source(name()));
  }
};

using Students = std::vector<Student>;

std::vector<Branch> children_of(const Branch& folder) {
  std::vector<Branch> children;
  const std::size_t depth = folder.depth + 1;
  for (const Item& item : folder.items) {
    if (item.place.size() <= depth) continue;
    if (children.empty() || children.back().name() != item.place[depth])
      children.push_back({{&item, 1}, depth});
    else
      children.back().items = {children.back().items.data(), &item + 1};
  }
  return children;
}

bool holds_work(const Branch& branch) {
  return std::any_of(branch.items.begin(), branch.items.end(), [](const Item& item) {
    return item.kind == Item::Kind::unreadable || stage_name_in(item.place.back());
  });
}

Student student_of(const Branch& branch, std::string name, std::string id) {
  Student student{std::move(name), std::move(id)};
  for (const Item& item : branch.items) student.belongings.push_back({&item, branch.depth});
  return student;
}

Student student_of(const Branch& branch) {
  return student_of(branch, branch.stem(), branch.stem());
}

void enrol(Students& students, Student student) {
  const auto known = std::find_if(students.begin(), students.end(),
                                  [&](const Student& other) { return other.id == student.id; });
  if (known == students.end())
    students.push_back(std::move(student));
  else
    known->belongings.insert(known->belongings.end(), student.belongings.begin(),
                             student.belongings.end());
}

// Whom a loose stage file is named after: "ann" for "ann_v1_tree.cu".
std::optional<std::string> owner_of_file(const Branch& file) {
  const std::optional<StageName> name = stage_name_in(file.name());
  if (file.is_folder() || file.escapes() || !name || name->prefix.empty() ||
      is_impersonal(name->prefix))
    return std::nullopt;
  return name->prefix;
}

// False for a folder such as "src" or "reduce", which is part of one submission. But a lab may
// share its name with a student, whose folder then holds labs/ or another lab's files.
bool is_somebodys(const Branch& folder) {
  if (!is_impersonal(folder.stem())) return true;
  const lab::Lab* named = lab_named_in(folder.stem());
  if (named == nullptr) return false;
  std::set<const lab::Lab*> included;
  for (const Item& item : folder.items) {
    if (item.place.size() > folder.depth + 1 && item.place[folder.depth + 1] == "labs") return true;
    if (const lab::Lab* lab = lab_included_by(item.bytes)) included.insert(lab);
  }
  return !included.empty() && !included.contains(named);
}

bool is_workbook(const std::vector<Branch>& children) {
  const auto has = [&](std::string_view name) {
    return std::any_of(children.begin(), children.end(),
                       [&](const Branch& child) { return child.name() == name; });
  };
  return has("labs") && (has("meson.build") || has("warpbook"));
}

// Blackboard writes "Task_user", and either may have underscores. The task is what all share.
void drop_task_title(std::vector<std::optional<Label>>& labels) {
  std::vector<std::string*> names;
  for (std::optional<Label>& label : labels)
    if (label && label->platform == Platform::blackboard) names.push_back(&label->name);
  if (names.empty()) return;
  std::string title = *names.front();
  for (const std::string* name : names)
    title.erase(std::mismatch(title.begin(), title.end(), name->begin(), name->end()).first,
                title.end());
  for (std::string* name : names) name->erase(0, title.rfind('_') + 1);
}

// The students whom a platform has named among `children`, which keeps the rest.
Students take_labelled(std::vector<Branch>& children) {
  std::vector<std::optional<Label>> labels;
  std::map<std::string, std::string> roster;
  for (const Branch& child : children) {
    labels.push_back(platform_label(child.name()));
    if (child.name() == kGradescopeRoster) roster = gradescope_names(child.items.front().bytes);
  }
  drop_task_title(labels);
  Students students;
  std::vector<Branch> rest;
  for (std::size_t i = 0; i < children.size(); ++i) {
    if (const std::optional<Label>& label = labels[i])
      enrol(students,
            student_of(children[i], roster.contains(label->id) ? roster[label->id] : label->name,
                       label->id));
    else
      rest.push_back(children[i]);
  }
  children = rest;
  return students;
}

Students students_in(const Branch& folder);

// The students of a folder that holds a part of the class. None if it is a single student's.
Students section_in(const Branch& folder) {
  if (!folder.is_folder()) return {};
  if (is_somebodys(folder) && !is_collective(folder.stem())) {
    std::vector<Branch> children = children_of(folder);
    if (take_labelled(children).size() < 2) return {};
  }
  Students students = students_in(folder);
  if (students.size() == 1 &&
      (!is_collective(folder.stem()) || students.front().name == folder.stem()))
    return {};
  // Namesakes in two sections are two people. In the folders of two labs they are one.
  if (lab_named_in(folder.stem()) == nullptr)
    for (Student& student : students) student.id = folder.stem() + '/' + student.id;
  return students;
}

// Whether files and folders that no platform has named are several people's.
bool is_class(const std::vector<Branch>& children) {
  std::set<std::string> people, people_with_work, workbook_folders;
  bool has_own_work = false;
  for (const Branch& child : children) {
    if (const std::optional<std::string> owner = owner_of_file(child)) {
      people.insert(*owner);
      people_with_work.insert(*owner);
    } else if (!child.is_folder() || !is_somebodys(child)) {
      has_own_work |= holds_work(child);
    } else {
      people.insert(child.stem());
      if (!is_workbook_folder(child.name()) && holds_work(child))
        people_with_work.insert(child.stem());
    }
  }
  return (has_own_work ? people_with_work : people).size() > 1;
}

// Looks through a folder that wraps just one other. A lone student gets the more personal name.
Students students_within(const Branch& wrapper, const Branch& inner) {
  Students students = students_in(inner);
  if (students.size() > 1) return students;
  const std::string& name = students.front().name;
  const bool named_by_student = !is_archive(inner.name()) && is_archive(wrapper.name()) &&
                                !is_impersonal(wrapper.stem()) && !is_collective(wrapper.stem());
  if (named_by_student || is_impersonal(name) || is_workbook_folder(name))
    return {student_of(wrapper)};
  return students;
}

Students students_in(const Branch& folder) {
  const std::optional<Label> label = platform_label(folder.name());
  std::vector<Branch> children = children_of(folder);
  if (is_workbook(children) || (label && label->platform != Platform::canvas))
    return {student_of(folder)};

  // A class's own name, such as "CS_179_2026_lab", can pass for one of Canvas's.
  if (children.size() == 1 && platform_label(children.front().name()))
    if (Students within = students_in(children.front()); within.size() > 1) return within;

  Students students = take_labelled(children);
  std::vector<Branch> folders = children;
  std::erase_if(folders, [](auto& child) { return !child.is_folder() && !holds_work(child); });
  if (students.empty() && folders.size() == 1 && folders.front().is_folder())
    return students_within(folder, folders.front());

  std::vector<Branch> rest;
  for (const Branch& child : children) {
    Students section = section_in(child);
    if (section.empty()) rest.push_back(child);
    for (Student& student : section) enrol(students, std::move(student));
  }
  if (students.empty() && !is_class(rest)) return {student_of(folder)};

  for (const Branch& child : rest) {
    const bool is_entry = child.is_folder() || child.items.front().kind == Item::Kind::link;
    if (const std::optional<std::string> owner = owner_of_file(child))
      enrol(students, student_of(child, *owner, *owner));
    else if (is_entry || (is_cuda_source(child.name()) && !child.escapes()))
      enrol(students, student_of(child));
  }
  return students;
}

void make_names_differ(Students& students) {
  std::map<std::string, int> bearers;
  for (Student& student : students) {
    student.name = readable(student.name.empty() ? student.id : student.name);
    ++bearers[student.name];
  }
  std::set<std::string> given;
  for (Student& student : students) {
    if (bearers[student.name] > 1) student.name += fmt::format(" ({})", readable(student.id));
    while (!given.insert(student.name).second) student.name += '+';
  }
}

}  // namespace

std::vector<Student> find_students(const Listing& listing) {
  if (listing.empty()) return {};
  const Branch root{listing};
  Students students = students_in(root);
  if (const std::optional<Label> label = platform_label(root.name()); label && students.size() == 1)
    students.front().name = label->name;
  make_names_differ(students);
  std::sort(students.begin(), students.end(),
            [](const Student& a, const Student& b) { return a.name < b.name; });
  return students;
}

}  // namespace warpbook::grade::intake
