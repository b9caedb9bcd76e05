# The course, in order. Each name is a folder here and in solutions/, and a C++ namespace.
lab_names = [
  'reduce',
  'kmeans',
  'sic',
  'distances',
  'floyd',
  'sort',
  'blur',
  'lzw',
]

labs_include = include_directories('.')
lab_stages = {}
lab_dependencies = {}
all_sources = []
all_dependencies = []
call_objects = []
declarations = []
descriptions = []

foreach name : lab_names
  if is_edition and f'labs/@name@/meson.build' not in released
    continue
  endif
  # A lab's meson.build sets stages, call_sources and sources, and may set this.
  dependencies = []
  subdir(name)
  lab_stages += {name: stages}
  lab_dependencies += {name: dependencies}
  call_library = static_library(
    name + '_call',
    call_sources,
    include_directories: common_include,
    dependencies: cuda_headers_dep,
    override_options: unity_options,
  )
  call_objects += custom_target(
    input: call_library.extract_all_objects(recursive: false),
    output: name + '_call.o',
    command: join_objects,
  )
  all_sources += sources
  all_dependencies += dependencies
  declarations += f'namespace @name@ { warpbook::lab::Lab describe(); }'
  descriptions += f'::@name@::describe()'
endforeach

all_labs_source = configure_file(
  input: 'all_labs.cpp.in',
  output: 'all_labs.cpp',
  configuration: {'declarations': ' '.join(declarations), 'descriptions': ', '.join(descriptions)},
)
labs_dep = declare_dependency(
  link_whole: static_library(
    'all_labs',
    all_labs_source,
    include_directories: common_include,
    override_options: glue_options,
  ),
  link_with: static_library(
    'labs',
    all_sources,
    dependencies: [io_dep, all_dependencies],
    override_options: ['unity=on', 'unity_size=32'],  # A few units, to keep two cores busy.
  ),
  include_directories: labs_include,
  dependencies: lab_dep,
)
