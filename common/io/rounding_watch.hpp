// Says when a file's values do not fit the type in which a lab's stages take them.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "io/table.hpp"

namespace warpbook::io {

class RoundingWatch {
 public:
  // A value that prints as it was written, such as 0.1 in a float, has lost nothing.
  void see(double written, float kept) {
    if (!first_ && kept != written && as_printed(kept) != written) first_ = {written, kept};
  }

  // Notes the first value that was rounded, if any was. `type` is plural: "32-bit floats".
  void tell(const std::string& path, const char* type, const auto& note) const {
    if (first_)
      note(fmt::format("{}: the stages take {}, so values are rounded: {} to {}", path, type,
                       first_->first, first_->second));
  }

 private:
  std::optional<std::pair<double, float>> first_;
};

}  // namespace warpbook::io
