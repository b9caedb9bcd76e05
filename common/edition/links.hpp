// Keeps the pages of an edition from pointing at what was left out of it.
#pragma once

#include "edition/files.hpp"

namespace warpbook::edition {

// In Markdown files, a link to a file that is not among them becomes its text, and an image goes.
void drop_dead_links(Files& files);

}  // namespace warpbook::edition
