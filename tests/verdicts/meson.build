verdicts_test = executable(
  'verdicts_test',
  'verdicts_test.cpp',
  dependencies: [driver_test_dep, labs_dep],
  build_by_default: false,
  override_options: test_options,
)
# A course's own labs need have no attempts.
foreach name : warpbook_labs
  if name in lab_stages
    test(
      f'solutions/@name@/verdicts',
      verdicts_test,
      env: {'WARPBOOK_LAB': name},
      suite: ['solutions', name + '-solutions', 'slow'],
      depends: stage_support,
      timeout: 1800,
    )
  endif
endforeach
