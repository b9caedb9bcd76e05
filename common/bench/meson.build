bench_dep = declare_dependency(
  link_with: static_library(
    'bench',
    'agreement.cpp',
    'bench.cpp',
    'entrant.cpp',
    'results.cpp',
    'sizes.cpp',
    dependencies: lab_dep,
    override_options: glue_options,
  ),
  dependencies: lab_dep,
)
