mock_driver = shared_library(
  'cuda',
  'mock_driver.cpp',
  soversion: '1',
  dependencies: cuda_headers_dep,
  build_by_default: false,
)

test(
  'common/driver/gpu',
  executable(
    'gpu_test',
    'unusable_test.cpp',
    dependencies: [driver_test_dep, cuda_headers_dep],
    build_by_default: false,
    override_options: test_options,
  ),
  env: {'LD_LIBRARY_PATH': meson.current_build_dir()},
  suite: 'common',
  depends: [driver_and_support, mock_driver],
  timeout: 600,
)
