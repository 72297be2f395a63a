#!/usr/bin/env bash
# Installs this checkout into Debian's arm64 Python under qemu, all within build/arm.
set -euo pipefail
cd "$(dirname "$0")/../.."
for program in qemu-aarch64 apt-get; do
  command -v "$program" >/dev/null || { echo "This needs $program; install it first." >&2; exit 1; }
done
place=$PWD/build/arm
root=$place/root
packages=$root/usr/lib/python3/dist-packages

if [ ! "$place/installed" -nt pyproject.toml ]; then
  rm -rf "$place"
  mkdir -p "$place/apt/lists/partial" "$place/apt/archives/partial" "$root"
  touch "$place/apt/status"
  apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$place/apt" \
      -o Dir::State::status="$place/apt/status" -o Dir::Cache="$place/apt" -o Debug::NoLocking=1 "$@"
  }
  apt update
  apt install --yes --download-only --no-install-recommends python3 libstdc++6
  for package in "$place"/apt/archives/*.deb; do dpkg --extract "$package" "$root"; done
  [ -e "$root/lib" ] || ln -s usr/lib "$root/lib"
  version=$(basename "$(readlink "$root/usr/bin/python3")")
  .venv/bin/pip install --quiet --no-compile --target "$packages" --python-version "${version#python}" \
    --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 \
    --platform manylinux2014_aarch64 --only-binary :all: .
fi
.venv/bin/pip install --quiet --no-compile --no-deps --upgrade --target "$packages" .

# With -0 this script becomes sys.executable, so that child processes start under qemu too.
cat >"$place/python" <<EOF
#!/bin/sh
export PYTHONHOME="$root/usr" TRICKSIM_CACHE="$place/cache"
unset PYTHONDONTWRITEBYTECODE
exec qemu-aarch64 -L "$root" -0 "$place/python" "$root/usr/bin/python3" "\$@"
EOF
chmod +x "$place/python"
touch "$place/installed"
