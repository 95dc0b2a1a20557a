#!/bin/bash
# Builds a fresh clone of the last commit, installs and packages it, deletes the clone, and tries
# both results. With --system, apt installs the package for the trial and then removes it, which
# takes root; otherwise it is only unpacked.
# Usage: try-release.sh [--system]
set -euo pipefail

scripts=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$(dirname "$scripts")" "$work/clone"
make -C "$work/clone" install package PREFIX="$work/installed"
mv "$work"/clone/build/tacit_*.deb "$work/tacit.deb"
rm -rf "$work/clone"

mv "$work/installed" "$work/moved"
"$scripts/try-installation.sh" "$work/moved"

if [[ ${1-} == --system ]]; then
  apt-get install --yes --no-install-recommends "$work/tacit.deb"
  trap 'apt-get remove --yes tacit; rm -rf "$work"' EXIT
  "$scripts/try-installation.sh" /usr
else
  dpkg-deb --extract "$work/tacit.deb" "$work/root"
  "$scripts/try-installation.sh" "$work/root/usr"
fi
echo "The moved tree and the package both work."
