#!/usr/bin/env bash
# WARPBOOK_CUDA decides which CUDA is installed, and the choice holds until another is made.
# shellcheck disable=SC2016  # The stand-ins expand their own arguments.
set -euo pipefail
unset WARPBOOK_CUDA WARPBOOK_TOOLCHAIN

root=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir bin
cp "$root/warpbook" "$root/environment.yml" .
PATH=$scratch/bin:$PATH

# The launcher stops after the installation, since this Meson fails.
printf '#!/bin/sh\nmkdir "$4"; grep -o "cuda-version=..\\|cupti[a-z0-9-]*==.." "$6" >installed\n' >bin/micromamba
printf '#!/bin/sh\nexit 1\n' >bin/meson
chmod +x bin/*

# Takes the value of WARPBOOK_CUDA, the exit status, and the packages that should be installed.
expect() {
  local status=0
  : >installed
  WARPBOOK_CUDA=$1 ./warpbook list || status=$?
  [[ $status == "$2" ]]
  diff <(xargs <installed) <(echo "${3:-}")
}

expect 12 3 'cuda-version=12 cupti-cu12==12'
expect '' 3
echo '# Changed by an update.' >>environment.yml
expect '' 3 'cuda-version=12 cupti-cu12==12'
expect 13 3 'cuda-version=13 cupti==13'
expect '' 3
expect 11 2
