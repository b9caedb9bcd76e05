common_include = include_directories('.')

# Each folder uses only those above it.
subdir('io')
subdir('toolchain')
subdir('sim')
subdir('harness')
subdir('profile')
subdir('lab')
subdir('edition')
subdir('bench')
subdir('report')
subdir('grade')
subdir('cli')
