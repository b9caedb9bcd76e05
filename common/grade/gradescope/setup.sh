#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image in which every submission is marked.
set -euo pipefail
umask 022

# The base image has no conda and apt has none to give, but conda's own library comes with pip.
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates python3-venv
scratch=$(mktemp -d)
python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install --no-cache-dir py-rattler==0.30.0
export XDG_CACHE_HOME=$scratch/cache MAMBA_ROOT_PREFIX=$scratch/mamba
"$scratch/python/bin/python" - /opt/micromamba <<'EOF'
import asyncio, sys, rattler
records = asyncio.run(rattler.solve(["conda-forge"], ["micromamba"]))
asyncio.run(rattler.install(records, sys.argv[1], show_progress=False))
EOF

# Students' code has to read the workbook and its toolchain, and must not read /autograder.
cp -R /autograder/source/warpbook /opt/warpbook
chmod -R u=rwX,go=rX /opt/warpbook
chmod +x /opt/warpbook/warpbook
useradd --system --no-create-home --shell /usr/sbin/nologin warpbook-student
PATH=/opt/micromamba/bin:$PATH WARPBOOK_TOOLCHAIN=conda /opt/warpbook/warpbook list
rm -rf "$scratch"
