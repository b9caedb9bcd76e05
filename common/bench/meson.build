bench_sources = files(
  'agreement.cpp',
  'bench.cpp',
  'entrant.cpp',
  'results.cpp',
  'sizes.cpp',
)
