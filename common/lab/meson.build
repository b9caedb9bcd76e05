lab_dep = declare_dependency(
  link_with: static_library(
    'lab',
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
    draw_sources,
    dependencies: [simulate_dep, gpu_dep],
    override_options: glue_options,
  ),
  dependencies: [simulate_dep, gpu_dep, arrays_dep],
)
