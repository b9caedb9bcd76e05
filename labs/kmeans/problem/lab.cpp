// The lab as a whole: its stages, the counts that show each idea was applied, and hints.
#include "kmeans/problem/parts.hpp"

namespace kmeans {
namespace {

// Scales a count of the problem's parts by the number of iterations, or leaves it as it is.
lab::Unit unit(std::string name, bool each_iteration, double (*amount)(const Problem&)) {
  return {std::move(name), [=](const Input& input, const Output& output) {
            return amount(input.problem()) * (each_iteration ? output.iterations : 1);
          }};
}

double points_in(const Problem& problem) { return problem.n; }
double bytes_in(const Problem& problem) { return sizeof(float) * points_in(problem) * problem.d; }
double sectors_in(const Problem& problem) { return bytes_in(problem) / 32; }
double terms_in(const Problem& problem) { return points_in(problem) * problem.k * problem.d; }

const lab::Unit kPoint = unit("point", false, points_in);
const lab::Unit kInputByte = unit("byte of input", false, bytes_in);
const lab::Unit kSector = unit("sector of input", false, sectors_in);
const lab::Unit kPointStep = unit("point and iteration", true, points_in);
// A term is one coordinate of one point against one centre.
const lab::Unit kTerm = unit("distance term", true, terms_in);

const lab::Bound kResident{
    count(memcpy_bytes).per(kInputByte).at_most(2.5),
    "Arrays still cross to or from the host inside the loop. Only the `moved` flag has to."};
const lab::Bound kFused{
    count(global_store_bytes).per(kPointStep).at_most(200),
    "The distances still go to memory. Keep only the least so far, in a register."};
const lab::Bound kCoalesced{
    count(global_load_sectors).per(kTerm).at_most(0.4),
    "A warp's loads are scattered. Neighbouring threads should read neighbouring floats."};
const lab::Bound kInFloat{
    count(double_instructions).per(kTerm).at_most(0.02),
    "Distances are computed in double. Use float for them, and double only for the sums."};
const lab::Bound kReused{
    count(global_load_bytes).per(kTerm).at_most(6.25),
    "Every thread still reads every centre from global memory. Copy them to shared memory once a "
    "block."};
const lab::Width kWide{.on_case = "narrow"};

std::vector<lab::Stage> stages() {
  return {
      {.name = "v0_naive",
       .idea = "Four kernels, with every array copied both ways around each.",
       .hints = lab::given_stage_hints(
           "Count the bytes that one iteration copies, and compare them with the input's size.")},
      {.name = "v1_resident",
       .idea = "The data stays on the device.",
       .goal = {kResident},
       .hints = {"Which of the arrays does the host read between two kernels?",
                 "Upload the points and centres once before the loop, and download the centres and "
                 "labels once after it.",
                 "In each iteration, clear the counts and the flag on the device, launch the four "
                 "kernels in order, and download the flag alone. Kernels in one stream run in "
                 "order, so nothing else has to wait."}},
      {.name = "v2_fused",
       .idea = "One coalesced float kernel finds the nearest centre and adds the point to it.",
       .goal = {kFused, kCoalesced, kInFloat},
       .keeps = {kResident},
       .width = kWide,
       .hints =
           {"Of the k distances that a point writes, how many does anyone need afterwards?",
            "Give each thread a point, and let it loop over the centres, remembering the nearest. "
            "Store the points with one row a coordinate, so that a warp reads 32 adjacent floats.",
            "Coordinate j of point i is columns[j * n + i]; use size_t for that index. Compare "
            "with < so that a tie keeps the lower centre. Then write the label, and atomicAdd the "
            "point's coordinates to its centre's sums, and 1 to its count. For more speed, keep "
            "kTile distances at once, with the loop over the centres innermost."}},
      {.name = "v3_shared",
       .idea = "Centres and partial sums live in shared memory.",
       .goal = {kReused,
                {count(shared_load_bytes).per(kTerm).at_least(0.1),
                 "The centres do not come from shared memory. Search the block's tile of them."},
                {count(global_atomics).per(kPointStep).at_most(0.75).on("narrow"),
                 "Each point still updates global memory. Sum within the block first."}},
       // Not kCoalesced: a thread may now read its own point, while the centres are shared.
       .keeps = {kResident, kFused, kInFloat},
       .width = kWide,
       .hints =
           {"All threads of a block read the same centres and add to the same few sums.",
            "Copy a tile of centres to shared memory, search it, and go on to the next. Add points "
            "to sums in shared memory, and add those to the global sums once, at the end.",
            "For each kTile centres: fill tile[j][c], with the threads sharing the work; barrier; "
            "search it; barrier. The last tile may be short. For the sums: clear the partial ones; "
            "barrier; atomicAdd to them if nearest < k_shared, and otherwise to the global ones; "
            "barrier; atomicAdd each to its global sum. Threads without a point must reach every "
            "barrier."}},
      {.name = "v4_optimized",
       .idea = "A thread sums many points in registers, and its warp combines the sums.",
       .goal =
           {{count(global_atomics, shared_atomics).per(kPointStep).at_most(0.75).on("narrow"),
             "With few clusters every thread wants the same sums. Add in registers, then across "
             "the warp with shuffles."},
            {count(local_accesses).per(kPointStep).at_most(0.01).on("narrow"),
             "An array is in local memory, not in registers, because an index depends on the data. "
             "Loop over all clusters instead."}},
       .keeps = {kResident, kFused, kInFloat, kReused},
       .width = kWide,
       .hints = {"The 256 threads of a block queue for nine sums. Where can a thread add without "
                 "waiting for any other?",
                 "Add each of a thread's points to its own table, with no atomic. After the last, "
                 "sum each entry across the warp, and let one lane add the result to the block's.",
                 "Load the point into a float[D], from min(i, n - 1) so that no branch is needed. "
                 "Loop over all kSmallK rows of `own`, adding weight * coordinate, where the "
                 "weight is 1 for the nearest centre of a point that exists, and otherwise 0. Then "
                 "give each entry five rounds of __shfl_down_sync, in which all lanes take part, "
                 "and let lane 0 do the atomicAdd."}},
  };
}

std::vector<lab::Bound> floors() {
  return {{count(global_load_sectors).per(kSector).at_least(1).on_every_case(),
           "The kernels do not read the points. The clustering has to happen on the device."},
          {lab::bytes_written().per(kPoint).at_least(1),
           "The kernels do not write the labels. The clustering has to happen on the device."}};
}

}  // namespace

lab::Lab describe() {
  return {.title = "Why is my GPU code slower than my serial code?",
          .position = 20,
          .stages = stages(),
          .cases = cases(),
          .floors = floors(),
          .twins = lab::rows_mixed(&Input::points, &Input::centres, &Input::d),
          .reference = reference,
          .check = check,
          .run_command = run_command(),
          .benchmarks = benchmarks()};
}

}  // namespace kmeans
