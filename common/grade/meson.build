subdir('intake')

grade_sources = intake_sources + files(
  'conditions.cpp',
  'documents.cpp',
  'examine.cpp',
  'feedback.cpp',
  'gradebook.cpp',
  'gradescope.cpp',
  'grading.cpp',
  'job.cpp',
  'marks.cpp',
  'papers.cpp',
  'result.cpp',
  'rubric.cpp',
  'seed.cpp',
  'slurm.cpp',
  'speed.cpp',
  'spreadsheet.cpp',
  'summary.cpp',
)
