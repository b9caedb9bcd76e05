// What the commands do with a GPU that they cannot use. Meson puts the mock driver on their path.
#include <cuda.h>

#include <cstdlib>

#include "support/driver.hpp"

namespace warpbook::testing {
namespace {

constexpr int kToolkit = CUDA_VERSION / 1000;

struct Machine {
  int architecture = 75;
  int driver_version = CUDA_VERSION;
  CUresult init_status = CUDA_SUCCESS;
};

void pretend(const Machine& machine) {
  setenv("MOCK_ARCHITECTURE", std::to_string(machine.architecture).c_str(), 1);
  setenv("MOCK_DRIVER_VERSION", std::to_string(machine.driver_version).c_str(), 1);
  setenv("MOCK_INIT_STATUS", std::to_string(machine.init_status).c_str(), 1);
}

void check_falls_back(const Machine& machine, const std::string& cause, const std::string& remedy) {
  pretend(machine);
  check_ends({"run", "reduce", "v0", "--json"}, 0,
             {"using the simulator", cause, R"("backend": "sim")", R"("correct": true)"});
  check_ends({"run", "reduce", "v0", "--backend", "gpu"}, 3, {"needs a GPU", cause});
  check_ends({"doctor"}, 0, {"ok   toolchain", "no   GPU", cause, remedy});
}

TEST_CASE("a card older than the T4 is named, and the simulator is used") {
  check_falls_back({.architecture = 70}, "the Mock GPU has compute capability 7.0", "a later card");
}

TEST_CASE("a card newer than the toolkit is named, and the simulator is used") {
  check_falls_back({.architecture = 750}, "compute capability 75.0, which is too new for nvcc",
                   kToolkit == 12 ? "WARPBOOK_CUDA=13" : "a newer CUDA Toolkit");
}

TEST_CASE("a driver that is too old for any toolkit is named, and the simulator is used") {
  check_falls_back({.driver_version = 11080}, "driver supports CUDA 11.8", "update the driver.");
}

TEST_CASE("a driver for CUDA 12 under a later toolkit brings the advice to change toolkits" *
          doctest::skip(kToolkit == 12)) {
  check_falls_back({.driver_version = 12040}, "driver supports CUDA 12.4", "WARPBOOK_CUDA=12");
}

TEST_CASE("a driver that does not start is quoted, and the simulator is used") {
  check_falls_back({.init_status = CUDA_ERROR_NO_DEVICE}, "no CUDA-capable device is detected",
                   "CUDA_VISIBLE_DEVICES");
  check_falls_back({.init_status = CUDA_ERROR_STUB_LIBRARY}, "(error 34)", "nvidia-smi");
}

TEST_CASE("a job past the card's free memory is refused") {
  pretend({});
  check_refused({"run", "reduce", "v0", "--count", "536870912"},
                {"2.0 GiB of free device memory, and the Mock GPU has 1.0 GiB"});
}

TEST_CASE("check and diff fall back too, and bench refuses") {
  pretend({.architecture = 61});
  check_ends({"check", "reduce", "v0"}, 0, {"using the simulator", "passed"});
  check_ends({"diff", "reduce", "v0", "v1", "--solutions"}, 0, {"using the simulator"});
  check_ends({"bench", "reduce"}, 3, {"needs a GPU", "compute capability 6.1"});
}

TEST_CASE("a driver of the toolkit's major version is tried, whatever its minor version") {
  pretend({.driver_version = 1000 * kToolkit});
  check_ends({"doctor"}, 3, {"ok   GPU: Mock GPU", "no   running on the GPU"});
}

}  // namespace
}  // namespace warpbook::testing
