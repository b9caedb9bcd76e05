// Quick copies between the device and large arrays in pageable memory, for the tuned.cu files.
//
// The card reaches only pinned memory. So cudaMemcpy stages a pageable array through a pinned
// buffer, and the one core that does so is several times slower than the link. To pin the array
// itself costs more than half of what it saves. Here several threads move chunks between the array
// and a small ring of pinned slots, while the calling thread keeps the link busy with other slots.
#pragma once

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

#include "cuda/check.cuh"

// Make one for a call, and use it for all of that call's copies, so that it pins its ring once.
// Like cudaMemcpy, a copy waits for the work before it, and has ended when it returns.
class StagedCopier {
 public:
  static constexpr std::size_t kChunkBytes = 2 << 20;  // A shorter transfer is largely its set-up.
  static constexpr std::size_t kSlots = 12;
  static constexpr std::size_t kRingBytes = kSlots * kChunkBytes;
  static constexpr int kMostWorkers = 8;  // More only compete for the host's memory.
  // A smaller copy would not earn back the time to pin the ring, and is left to cudaMemcpy.
  static constexpr std::size_t kLeastBytes = 96 << 20;
  static constexpr int kLeastCores = 4;  // With fewer, cudaMemcpy is as quick or quicker.

  StagedCopier() = default;
  ~StagedCopier() {
    if (ring_ == nullptr) return;
    cudaHostUnregister(ring_);
    munmap(ring_, kRingBytes);
  }
  StagedCopier(const StagedCopier&) = delete;
  StagedCopier& operator=(const StagedCopier&) = delete;

  template <class T>
  void upload(T* device, const T* host, std::size_t count) {
    upload_rows(device, 0, host, count * sizeof(T), 1);
  }
  template <class T>
  void download(T* host, const T* device, std::size_t count) {
    download_rows(host, device, 0, count * sizeof(T), 1);
  }

  // As cudaMemcpy2D, for rows that adjoin on the host and are `pitch` bytes apart on the device.
  void upload_rows(void* device, std::size_t pitch, const void* host, std::size_t row_bytes,
                   std::size_t rows) {
    copy({bytes_of(device), pitch, row_bytes, true}, bytes_of(host), rows);
  }
  void download_rows(void* host, const void* device, std::size_t pitch, std::size_t row_bytes,
                     std::size_t rows) {
    copy({bytes_of(device), pitch, row_bytes, false}, bytes_of(host), rows);
  }

 private:
  // The device's end of a copy.
  struct DeviceRows {
    char* first;
    std::size_t pitch;
    std::size_t row_bytes;
    bool is_upload;
  };

  // Both directions share their code, which writes only to a copy's destination.
  static char* bytes_of(const void* array) { return static_cast<char*>(const_cast<void*>(array)); }

  void copy(const DeviceRows& device, char* host, std::size_t rows) {
    const std::size_t bytes = device.row_bytes * rows;
    if (ring_ == nullptr && bytes >= kLeastBytes && usable_cores() >= kLeastCores)
      ring_ = pin_ring();
    const bool is_staged = ring_ != nullptr && bytes >= kRingBytes;
    // This ends the program if it fails, and so comes after the workers have stopped.
    check(is_staged ? stage(device, host, bytes) : transfer(device, 0, host, bytes));
  }

  // A job on a cluster may be given few of its machine's cores.
  static int usable_cores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
    return static_cast<int>(std::thread::hardware_concurrency());
  }

  // Starts threads that share out the tasks from 0 to `count`, in order. Join them to see all done.
  // Destroying them asks them to stop, and waits for that.
  template <class Task>
  static std::vector<std::jthread> start_workers(std::size_t count, Task task) {
    const auto next = std::make_shared<std::atomic<std::size_t>>(0);
    std::vector<std::jthread> workers(std::clamp(usable_cores() - 1, 1, kMostWorkers));
    for (std::jthread& worker : workers)
      worker = std::jthread([=](const std::stop_token& stop) {
        for (std::size_t i = (*next)++; i < count; i = (*next)++) task(i, stop);
      });
    return workers;
  }

  // Null if the system refuses, and copies then stay plain. Most of the cost of pinning is that of
  // getting fresh pages, so these are huge ones, and the workers touch them side by side.
  static char* pin_ring() {
    check(cudaGetLastError());  // An earlier error must not be cleared below.
    char* const ring = bytes_of(
        mmap(nullptr, kRingBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (ring == MAP_FAILED) return nullptr;
    madvise(ring, kRingBytes, MADV_HUGEPAGE);
    const auto touch = [ring](std::size_t slot, const std::stop_token&) {
      std::memset(ring + slot * kChunkBytes, 0, kChunkBytes);
    };
    for (std::jthread& worker : start_workers(kSlots, touch)) worker.join();
    if (cudaHostRegister(ring, kRingBytes, cudaHostRegisterDefault) == cudaSuccess) return ring;
    cudaGetLastError();
    munmap(ring, kRingBytes);
    return nullptr;
  }

  // Moves `bytes` over the link, between `host` and the place `offset` bytes into the rows, not
  // counting their padding. That is at most the end of a row, whole rows, and the start of a row.
  static cudaError_t transfer(const DeviceRows& device, std::size_t offset, char* host,
                              std::size_t bytes) {
    const cudaMemcpyKind kind = device.is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    cudaError_t status = cudaSuccess;
    for (std::size_t done = 0; done < bytes && status == cudaSuccess;) {
      const std::size_t row = (offset + done) / device.row_bytes;
      const std::size_t column = (offset + done) % device.row_bytes;
      const std::size_t width = std::min(device.row_bytes - column, bytes - done);
      const std::size_t rows = column == 0 ? (bytes - done) / width : 1;
      char* const there = device.first + row * device.pitch + column;
      char* const here = host + done;
      if (rows == 1)
        status = device.is_upload ? cudaMemcpy(there, here, width, kind)
                                  : cudaMemcpy(here, there, width, kind);
      else
        status = device.is_upload
                     ? cudaMemcpy2D(there, device.pitch, here, width, width, rows, kind)
                     : cudaMemcpy2D(here, width, there, device.pitch, width, rows, kind);
      done += rows * width;
    }
    return status;
  }

  // Chunk c goes through slot c % kSlots. On the way up a worker fills the slot and the link
  // empties it, and on the way down they change roles. Only the calling thread uses CUDA.
  cudaError_t stage(const DeviceRows& device, char* host, std::size_t bytes) const {
    const std::size_t chunks = (bytes + kChunkBytes - 1) / kChunkBytes;
    // A slot is filled on its even turns and emptied on its odd ones.
    std::vector<std::atomic<std::size_t>> turns(kSlots);
    const auto take_turn = [&](std::size_t chunk, bool fills, const std::stop_token& stop,
                               const auto& move) {
      const std::size_t slot = chunk % kSlots, offset = chunk * kChunkBytes;
      const std::size_t turn = 2 * (chunk / kSlots) + (fills ? 0 : 1);
      for (; turns[slot] != turn; std::this_thread::yield())
        if (stop.stop_requested()) return;
      move(ring_ + slot * kChunkBytes, offset, std::min(kChunkBytes, bytes - offset));
      ++turns[slot];
    };

    auto workers = start_workers(chunks, [&](std::size_t chunk, const std::stop_token& stop) {
      take_turn(chunk, device.is_upload, stop, [&](char* slot, auto offset, auto size) {
        if (device.is_upload)
          std::memcpy(slot, host + offset, size);
        else
          std::memcpy(host + offset, slot, size);
      });
    });
    cudaError_t status = cudaSuccess;
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      take_turn(chunk, !device.is_upload, {}, [&](char* slot, auto offset, auto size) {
        status = transfer(device, offset, slot, size);
      });
      if (status != cudaSuccess) return status;  // Which stops the workers.
    }
    for (std::jthread& worker : workers) worker.join();
    return cudaSuccess;
  }

  char* ring_ = nullptr;
};
