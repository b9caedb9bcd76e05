subdir('intake')

grade_dep = declare_dependency(
  link_with: static_library(
    'grade',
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
    intake_sources,
    dependencies: [report_dep, edition_dep, intake_dependencies],
    override_options: glue_options,
  ),
  dependencies: [report_dep, edition_dep, intake_dependencies],
)
