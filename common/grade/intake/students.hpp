// Decides whose each item of a listing is.
#pragma once

#include <string>
#include <vector>

#include "grade/intake/listing.hpp"

namespace warpbook::grade::intake {

struct Belonging {
  const Item* item = nullptr;
  std::size_t top = 0;  // The part of its place that names the student.
};

struct Student {
  std::string name;  // In UTF-8.
  std::string id;    // Tells namesakes apart.
  std::vector<Belonging> belongings;
};

// In the order of their names, which all differ. The listing must be in the order of its places.
std::vector<Student> find_students(const Listing& listing);

}  // namespace warpbook::grade::intake
