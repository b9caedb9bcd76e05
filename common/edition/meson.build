edition_dep = declare_dependency(
  link_with: static_library(
    'edition',
    'contents.cpp',
    'files.cpp',
    'links.cpp',
    'record.cpp',
    'update.cpp',
    dependencies: lab_dep,
    override_options: glue_options,
  ),
  dependencies: lab_dep,
)
