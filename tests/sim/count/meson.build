test(
  'common/sim/counts',
  executable(
    'hardware_counts_test',
    'hardware_counts_test.cpp',
    dependencies: simulated_dep,
    override_options: test_options,
    build_by_default: false,
  ),
  depends: simulator,
  suite: ['common', 'sanitized'],
  timeout: 600,
)

test(
  'common/sim/between-blocks',
  executable(
    'between_blocks_test',
    'busy_warps_test.cpp',
    'handovers_test.cpp',
    dependencies: simulated_dep,
    override_options: test_options,
    build_by_default: false,
  ),
  depends: simulator,
  suite: ['common', 'sanitized'],
  timeout: 600,
)
