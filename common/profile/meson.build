profile_sources = files(
  'gpu.cpp',
  'host_lines.cpp',
  'nsight.cpp',
  'simulate.cpp',
  'timing.cpp',
)
