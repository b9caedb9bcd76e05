#!/usr/bin/env bash
# Gradescope runs this as root for each submission. Only instructors see what it prints.
set -euo pipefail
umask 022
home=/autograder

# bubblewrap needs namespaces that a container does not get. So students' code runs as a user who
# cannot enter this folder, which holds the seed and the results.
chmod 700 $home
cd /  # The compiler runs as that user too, and looks for headers where it is started.
rm -rf $home/{results/results.json,marks,submission_0}

# Under the name that Gradescope's exports use, it is one student's whatever it holds.
cp -R $home/submission $home/submission_0

# Not the launcher: an image's layers round the files' times, and it would build everything again.
export PATH=/opt/warpbook/.toolchain/bin:$PATH
warpbook=/opt/warpbook/build/warpbook
$warpbook grade $home/submission_0 --out $home/marks --labs "$(<$home/source/labs)" \
  --rubric $home/source/rubric.json --seed-file $home/source/seed \
  --no-sandbox --run-as warpbook-student --jobs 1
$warpbook gradescope-results $home/marks $home/results/results.json
