// A benchmark's results to and from JSON, for `bench --json` and for recordings.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bench/results.hpp"

namespace warpbook::report {

nlohmann::ordered_json to_json(const bench::Results& results);
bench::Results results_from(const nlohmann::ordered_json& json, const lab::Lab& lab,
                            const lab::Benchmark& benchmark);

}  // namespace warpbook::report
