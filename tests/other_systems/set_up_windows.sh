#!/usr/bin/env bash
# Installs this checkout into a Windows Python under Wine, all within build/windows.
set -euo pipefail
cd "$(dirname "$0")/../.."
for program in wine micromamba; do
  command -v "$program" >/dev/null || { echo "This needs $program; install it first." >&2; exit 1; }
done
place=$PWD/build/windows
mkdir -p "$place"

# Wine's own C library lacks functions that numpy needs, so Python's comes first.
cat >"$place/wine" <<EOF
#!/bin/sh
export WINEPREFIX="$place/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
export TRICKSIM_CACHE="Z:$place/cache"
unset PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED
exec "$(command -v wine64 || ls /usr/lib/wine/wine64 2>/dev/null || command -v wine)" "\$@"
EOF
chmod +x "$place/wine"
pip() { "$place/wine" "$place/venv/Scripts/python.exe" -m pip --isolated --quiet "$@" </dev/null 2>&1 | cat; }

if [ ! "$place/installed" -nt pyproject.toml ]; then
  rm -rf "$place/python" "$place/venv" "$place/wheels"
  micromamba create --yes --quiet --prefix "$place/python" --platform win-64 -c conda-forge python=3.11
  "$place/wine" winecfg -v win10
  "$place/wine" "$place/python/python.exe" -m venv "Z:$place/venv" </dev/null 2>&1 | cat
  # The clock of Windows moves 64 times a second. Dask relies on that, and hangs with Wine's clock.
  echo 'import time; time.time = lambda exact=time.time: exact() * 64 // 1 / 64' \
    >"$place/venv/Lib/site-packages/coarse_clock.pth"
  # pip reads the markers for this system, so the two packages that only Windows needs are named.
  .venv/bin/pip download --quiet --dest "$place/wheels" --platform win_amd64 --python-version 3.11 \
    --only-binary :all: ".[cluster]" colorama tzdata
fi
.venv/bin/pip wheel --quiet --no-deps --wheel-dir "$place/wheels" .
pip uninstall --yes tricksim
pip install --no-index --find-links "Z:$place/wheels" "tricksim[cluster]" tzdata
touch "$place/installed"
