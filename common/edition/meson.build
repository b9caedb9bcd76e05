edition_sources = files(
  'contents.cpp',
  'files.cpp',
  'links.cpp',
  'record.cpp',
  'update.cpp',
)
