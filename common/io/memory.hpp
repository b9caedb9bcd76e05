// How much memory this machine can give, so that a job is refused and not killed halfway.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpbook::io {

// The physical memory, or the limit of this container or cluster job if that is less.
std::uint64_t machine_memory();

// Throws an InputError that starts with `what` if the machine has less than `bytes`.
void require_memory(std::uint64_t bytes, std::string_view what);

// "3.5 GiB" or "12 MiB".
std::string size_text(std::uint64_t bytes);

}  // namespace warpbook::io
