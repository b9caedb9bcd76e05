#!/usr/bin/env bash
# The installed `warpbook`. It makes workbooks, and passes other commands to the one that it is in.
set -euo pipefail

fresh=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/workbook
usage='Usage: warpbook new DIR    makes a workbook
       warpbook COMMAND    inside a workbook, runs its ./warpbook; try --help there'

refuse() { printf 'warpbook: %s\n' "$*" >&2; exit 2; }

make_workbook() {
  [[ $# == 1 && $1 && $1 != -* ]] || refuse "new takes the name of one folder"
  [[ ! -e $1 || -d $1 && ! $(ls -A "$1") ]] || refuse "$1 exists, and is not an empty folder"
  { mkdir -p "$1" && cp -R "$fresh/." "$1"; } || refuse "cannot write $1"
  echo "Made a workbook in $1. Go there, and run ./warpbook list"
}

run_in_workbook() {
  local folder=$PWD
  until [[ -f $folder/warpbook && -f $folder/labs/meson.build ]]; do
    [[ $folder ]] || return 0
    folder=${folder%/*}
  done
  # Anybody could have put a script of that name in a folder such as /tmp.
  [[ -O $folder/warpbook ]] || refuse "$folder is somebody else's; if you trust it, run its ./warpbook"
  exec bash "$folder/warpbook" "$@"
}

if [[ ${1:-} != new ]]; then run_in_workbook "$@"; fi
case $* in
  --help | -h | 'new --help' | 'new -h') echo "$usage" ;;
  new | 'new '*) make_workbook "${@:2}" ;;
  *) refuse "this folder is not in a workbook"$'\n'"$usage" ;;
esac
