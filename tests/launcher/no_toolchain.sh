#!/usr/bin/env bash
# On a machine with neither a toolchain nor a way to make one, the launcher says what to install.
# With a package manager that fails, it says so, and tries afresh the next time.
set -euo pipefail

root=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
home=$scratch
mkdir "$scratch/bin" "$scratch/a checkout"
cp "$root/warpbook" "$root/environment.yml" "$scratch/a checkout"
for tool in bash cksum cmp dirname flock grep head mkdir readlink rm sed tail; do
  ln -s "$(type -P "$tool")" "$scratch/bin"
done

expect_failure() {
  local status=0
  env -i HOME="$home" TMPDIR="$scratch" PATH="$scratch/bin" "$scratch/a checkout/warpbook" list \
    >"$scratch/out" 2>"$scratch/err" || status=$?
  cat "$scratch/err"
  [[ $status == 3 && ! -s $scratch/out ]]
  grep -q "$1" "$scratch/err"
}

expect_failure 'Install micromamba, mamba or conda'

# shellcheck disable=SC2016  # The stand-in expands its own arguments.
printf '#!%s\nmkdir "$4"; echo "the disk is full"; exit 1\n' "$scratch/bin/bash" >"$scratch/bin/conda"
chmod +x "$scratch/bin/conda"
expect_failure 'the disk is full'
expect_failure "installing the toolchain in $scratch/.cache/warpbook/"

# Conda's compilers need a path without spaces, which neither the checkout nor this home has.
home="$scratch/a home"
expect_failure "installing the toolchain in $scratch/warpbook-$UID/"
