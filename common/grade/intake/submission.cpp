#include "grade/submission.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grade/intake/names.hpp"
#include "grade/intake/platforms.hpp"
#include "grade/intake/stages.hpp"
#include "io/errors.hpp"

namespace warpbook::grade {
namespace {

bool suggests_a_submission(const intake::Item& item) {
  return item.kind == intake::Item::Kind::refused || item.kind == intake::Item::Kind::unreadable ||
         intake::is_cuda_source(item.place.back()) ||
         std::any_of(item.place.begin(), item.place.end(), intake::platform_label);
}

}  // namespace

std::vector<Submission> find_submissions(const std::filesystem::path& path,
                                         const std::vector<const lab::Lab*>& labs,
                                         const std::filesystem::path& ignored) {
  const intake::Listing listing = intake::list_contents(path, ignored);
  if (std::none_of(listing.begin(), listing.end(), suggests_a_submission))
    throw InputError(
        fmt::format("{} holds no submission: there is no .cu file in it", path.string()));
  std::vector<Submission> submissions;
  for (const intake::Student& student : intake::find_students(listing))
    submissions.push_back(intake::pick_stages(student, labs));
  return submissions;
}

}  // namespace warpbook::grade
