lab_sources = draw_sources + files(
  'check.cpp',
  'demand.cpp',
  'goal.cpp',
  'lab.cpp',
  'progress.cpp',
  'runner.cpp',
  'stage_file.cpp',
  'stage_profile.cpp',
  'starter.cpp',
  'verdict.cpp',
)
