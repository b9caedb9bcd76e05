contract_test = executable(
  'contract_test',
  'contract_test.cpp',
  dependencies: [driver_test_dep, labs_dep],
  build_by_default: false,
  override_options: test_options,
)

# A course's own labs have fewer rules than these.
warpbook_labs = [
  'transpose', 'reduce', 'matmul', 'scan', 'histogram', 'kmeans', 'sic',
  'overlap', 'distances', 'floyd', 'sort', 'blur', 'lzw', 'attention',
]

foreach name : lab_stages.keys()
  contract_env = {'WARPBOOK_LAB': name, 'WARPBOOK_STAGES': ' '.join(lab_stages[name]) + ' '}
  if name in warpbook_labs
    contract_env += {'WARPBOOK_OWN_LAB': '1'}
  endif
  test(
    f'solutions/@name@/contract',
    contract_test,
    env: contract_env,
    suite: ['solutions', name + '-solutions', 'slow'],
    depends: stage_support,
    timeout: 1800,
  )

  if not fs.exists(name + '_test.cpp')
    continue
  endif
  lab_test = executable(
    name + '_test',
    name + '_test.cpp',
    dependencies: [driver_test_dep, lab_deps[name]],
    build_by_default: false,
    override_options: test_options,
  )
  selections = {'behaviour': '--test-suite-exclude=data'}
  if get_option('data_dir') != ''
    selections += {'known-answers': '--test-suite=data'}
  endif
  foreach title, selection : selections
    test(
      f'solutions/@name@/@title@',
      lab_test,
      args: selection,
      env: {'WARPBOOK_DATA': get_option('data_dir')},
      suite: ['solutions', name + '-solutions'],
      depends: driver_and_support,
      timeout: 1800,
    )
  endforeach
endforeach

test(
  'common/driver/ordinary-files',
  executable(
    'ordinary_files_test',
    'ordinary_files_test.cpp',
    cpp_args: '-DSAMPLE_FOLDER="@0@"'.format(meson.current_source_dir() / 'files'),
    dependencies: [driver_test_dep, formats_dep],
    build_by_default: false,
    override_options: glue_options,
  ),
  suite: 'common',
  depends: driver_and_support,
  timeout: 900,
)

foreach name, source : {'graph-files': 'floyd_graph_test', 'reading-memory': 'reading_memory_test'}
  test(
    'common/' + name,
    executable(
      source,
      source + '.cpp',
      dependencies: [driver_test_dep, labs_dep],
      build_by_default: false,
      override_options: test_options,
    ),
    suite: 'common',
    timeout: 300,
  )
endforeach

staged_copy_test = executable(
  'staged_copy_test',
  'staged_copy_test.cpp',
  dependencies: simulated_dep,
  build_by_default: false,
  override_options: test_options,
)
foreach suffix, way : both_ways
  test(
    'solutions/staged-copy' + suffix,
    staged_copy_test,
    kwargs: way,
    depends: simulator,
    suite: 'solutions',
    timeout: 600,
  )
endforeach
