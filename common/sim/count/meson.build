sim_hot_sources += files(
  'busy_warps.cpp',
  'footprints.cpp',
  'handovers.cpp',
  'profiler.cpp',
  'transactions.cpp',
)
