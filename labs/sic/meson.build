stages = ['v0_naive', 'v1_batched', 'v2_coalesced', 'v3_constant', 'v4_optimized']
call_sources = files('call.cpp')
sources = files(
  'benchmarks.cpp',
  'cases.cpp',
  'channel.cpp',
  'checker.cpp',
  'command.cpp',
  'drawing.cpp',
  'goals.cpp',
  'lab.cpp',
  'quantiser.cpp',
  'reference.cpp',
  'tables.cpp',
)
