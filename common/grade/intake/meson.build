archive_dep = dependency('libarchive', required: get_option('libarchive'), include_type: 'system')
intake_dependencies = [archive_dep]
intake_sources = files(
  archive_dep.found() ? 'archive.cpp' : 'no_archive.cpp',
  'listing.cpp',
  'names.cpp',
  'platforms.cpp',
  'stages.cpp',
  'students.cpp',
  'submission.cpp',
)
