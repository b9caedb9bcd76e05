# tests/fuzz/run does the fuzzing. This keeps its entry points compiled, linted and working.
test(
  'common/fuzz-seeds',
  executable(
    'fuzz_seeds_test',
    'entry.cpp',
    'readers.cpp',
    'readers_test.cpp',
    dependencies: [test_dep, labs_dep, image_dep],
    build_by_default: false,
    override_options: glue_options,
  ),
  suite: 'common',
  timeout: 120,
)
