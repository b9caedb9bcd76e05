// The lab as a whole: its stages, the counts that show each idea was applied, and hints.
#include "overlap/problem/parts.hpp"

namespace overlap {
namespace {

const lab::Unit kValue{"value", [](const Input& input) { return input.values.size(); }};
const lab::Unit kValueAndRound{
    "value and round", [](const Input& input) { return input.values.size() * input.rounds; }};
const lab::Unit kByteOfRoom{"byte of room",
                            [](const Input& input) { return input.room * sizeof(unsigned); }};

const lab::Bound kPinned{
    count(pageable_bytes).per(kValue).at_most(0.1),
    "Copies still go through pageable memory. Let `allocate` give pinned memory."};
const lab::Bound kPinnedBeforehand{
    lab::reported("unpinned arrays from allocate",
                  [](const Output& output) { return output.unpinned_arrays; })
        .per_call()
        .at_most(0),
    "Pin the caller's arrays in `allocate`. To pin them in `scramble`, or to copy them into "
    "memory that is pinned, gives up most of the gain or all of it."};
const lab::Bound kWithinRoom{
    count(peak_device_bytes).per(kByteOfRoom).at_most(1),
    "The stage holds more device memory than job.room values, and managed memory counts as that. "
    "Use the same buffers again."};
const lab::Bound kOnceEachWay{count(memcpy_bytes).per(kValue).at_most(9),
                              "Some values cross the link more than once each way."};
const lab::Bound kKernelsOverlap{count(overlapped_launches).per(launches).at_least(0.6),
                                 "No copy may run while the kernels do. Is a launch or a copy in "
                                 "the default stream, or does the "
                                 "host wait after each chunk?"};
const lab::Bound kBothWays{count(two_way_bytes).per(memcpy_bytes).at_least(0.4),
                           "Uploads and downloads take turns. One chunk's upload must not have to "
                           "wait for the download of "
                           "the chunk before: use cudaMemcpyAsync, in different streams."};
const lab::Bound kNoDrains{
    count(drains).per_call().at_most(2),
    "This upload waits until all earlier work has finished. It need only wait for the download "
    "that last used its own buffer."};

std::vector<lab::Stage> stages() {
  return {
      {.name = "v0_naive",
       .idea = "Each batch is uploaded, scrambled and downloaded in turn, from pageable memory.",
       .hints = lab::given_stage_hints("Compare the time of the copies with that of the kernels.")},
      {.name = "v1_pinned",
       .idea = "The caller's arrays are pinned, so the card copies them directly.",
       .goal =
           {kPinned,
            kPinnedBeforehand,
            {count(peak_pinned_bytes).per(kValue).at_most(10),
             "The stage pins more than the caller's two arrays. Copy straight from and to those."},
            {count(memcpy_bytes).per(kValue).at_least(8),
             "The kernels work on host memory, so their rounds cross the link. Copy each batch "
             "to the device and back."}},
       .keeps = {kWithinRoom},
       .width = lab::Width{},
       .hints = {"Who decides what kind of memory job.values is in?",
                 "Only `allocate` and `release` change. The runtime has a pair of functions for "
                 "pinned host memory.",
                 "cudaMallocHost takes the address of a pointer and a size in bytes, as cudaMalloc "
                 "does. What it gives goes back through cudaFreeHost."}},
      {.name = "v2_streams",
       .idea = "A batch is cut into chunks, each in a stream of its own.",
       .goal = {kKernelsOverlap, kBothWays},
       .keeps = {kPinned, kPinnedBeforehand, kWithinRoom, kOnceEachWay},
       .width = lab::Width{},
       .hints =
           {"Must the first values of a batch wait until its last ones have arrived?",
            "Give each stream one chunk of the batch, and its own part of the buffer. Queue the "
            "chunk's upload, rounds and download in that stream, and wait for none of them.",
            "Chunk k starts k * chunk_size into both the batch and the buffer. In the last "
            "batch a chunk may be short or empty: skip an empty one. cudaMemcpyAsync takes the "
            "stream as its fifth argument, and launch_rounds as its last."}},
      {.name = "v3_ring",
       .idea = "Chunks go round a ring of buffers, and each waits only for its own.",
       .goal = {kNoDrains, kWithinRoom},
       .keeps = {kPinned, kPinnedBeforehand, kOnceEachWay, kKernelsOverlap, kBothWays},
       .width = lab::Width{},
       .hints = {"What has to be over before a chunk's upload may begin? And its rounds, and its "
                 "download?",
                 "Each of the three steps waits for one event of its slot, does its work and "
                 "records another. The upload's is the download of the slot's previous chunk.",
                 "For each step call cudaStreamWaitEvent(stream, event), queue the work, and call "
                 "cudaEventRecord(next event, stream). A wait for an event that was never recorded "
                 "ends at once, so the first time round needs no special case."}},
      {.name = "v4_optimized",
       .idea = "A slot's rounds are captured once as a graph, and launched with one call.",
       .goal = {{count(enqueue_calls).per(launches).at_most(0.6),
                 "The host still makes a call for most kernels, and a captured call counts too. "
                 "Capture a slot's rounds once, and launch that graph for each chunk."}},
       .keeps = {kPinned, kPinnedBeforehand, kWithinRoom, kOnceEachWay, kKernelsOverlap, kBothWays,
                 kNoDrains},
       .width = lab::Width{},
       .hints =
           {"Which of a chunk's calls have the very same arguments each time that its slot "
            "comes round?",
            "A full chunk's launches are the same each time that its slot comes round, while its "
            "copies move on through the host's arrays. So give each slot a graph of its rounds, "
            "and leave the copies and events as they are.",
            "Call launch_rounds between cudaStreamBeginCapture and cudaStreamEndCapture, then "
            "cudaGraphInstantiate and cudaGraphDestroy. In the ring, cudaGraphLaunch takes the "
            "place of launch_rounds, except for a short last chunk."}},
  };
}

std::vector<lab::Bound> floors() {
  return {
      {count(global_load_bytes).per(kValueAndRound).at_least(sizeof(unsigned)).on_every_case(),
       "The kernels do not read every value in every round. Each round has to be a launch of its "
       "own, on the device."},
      {count(global_store_bytes).per(kValueAndRound).at_least(sizeof(unsigned)),
       "The kernels do not write every value in every round. Each round has to be a launch of "
       "its own, on the device."}};
}

}  // namespace

lab::Lab describe() {
  return {.title = "The copies are the program",
          .position = 35,
          .headers = {"handles.cuh"},
          .stages = stages(),
          .cases = cases(),
          .floors = floors(),
          .twins = lab::redrawn(&Input::values),
          .is_elementwise = true,
          .reference = reference,
          .check = check,
          .run_command = run_command(),
          .benchmarks = benchmarks()};
}

}  // namespace overlap
