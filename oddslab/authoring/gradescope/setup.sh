#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
root=${ODDSLAB_AUTOGRADER:-/autograder}
# Students' code runs as another user, who must be able to read Python but nothing in $root.
prefix=${ODDSLAB_PYTHON:-/opt/oddslab}
umask 022
cd "$root/source"

# Ubuntu 22.04 has Python 3.10 and a pre-release of 3.11, so conda-forge supplies the version that
# the key was checked with. Rattler is the conda project's own installer, as a library.
if [ ! -x "$prefix/bin/python" ]; then
  if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-pip
  fi
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  python3 -m pip install --quiet --no-cache-dir --only-binary :all: --target "$scratch/tools" \
    "py-rattler<0.31"
  PYTHONPATH=$scratch/tools XDG_CACHE_HOME=$scratch/cache \
    python3 - "$prefix" "$(cat python-version.txt)" <<'PYTHON'
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def install_python(prefix, version):
    wanted = [f"python {version}.*", "pip"]
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, prefix, show_progress=False)


asyncio.run(install_python(*sys.argv[1:]))
PYTHON
  # Some of its files are test data, which are not meant to compile.
  "$prefix/bin/python" -W ignore -m compileall -qq "$prefix/lib" || true
fi

"$prefix/bin/python" -m pip install --quiet --no-cache-dir --compile --prefer-binary \
  --root-user-action ignore --requirement requirements.txt ./oddslab-*.whl

# This also leaves matplotlib's list of fonts in the image, for each run to find.
XDG_CACHE_HOME=$prefix/cache OPENBLAS_NUM_THREADS=1 \
  "$prefix/bin/python" -I -X utf8 -m oddslab.grading.gradescope check "$root"
