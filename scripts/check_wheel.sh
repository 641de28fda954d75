#!/usr/bin/env bash
# Installs the wheel without the development dependencies, and answers a paste from another folder.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv venv
venv/bin/pip wheel --quiet --no-deps "$project"
venv/bin/pip install --quiet --no-compile --constraint "$project/constraints.txt" condorbot-*.whl

export CONDORBOT_HOME=$scratch/home
venv/bin/condorbot --help >/dev/null
venv/bin/condorbot manifest >/dev/null
venv/bin/condorbot code signal 25 | grep SIGXFSZ >/dev/null
venv/bin/condorbot ask --json "$project/examples/held-job.txt" | grep '"verdict": "answered"' >/dev/null
echo "The wheel installs and answers."
