#!/bin/bash
# Installs what is missing of packages.txt: the build's packages and those of the groups named.
# Usage: install-packages.sh [GROUP...]
set -euo pipefail

list=$(awk -v groups=" $* " '
  { sub(/#.*/, "") }
  NF == 1 { print $1 }
  { for (i = 2; i <= NF; i++) if (index(groups, " " $i " ")) print $1 }
' "$(dirname "$0")/packages.txt" | sort -u)
mapfile -t wanted <<<"$list"

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian, so nothing is installed. The equivalents of these are needed: ${wanted[*]}" >&2
  exit 0
fi

installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
missing=()
for package in "${wanted[@]}"; do
  grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
    exit 2
  fi
  as_root=(sudo)
fi

echo "Installing missing packages${as_root[*]:+ with sudo}: ${missing[*]}" >&2
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
# An unrelated source that is down must not stop us: the install fails if it has to.
"${apt[@]}" update || echo "Some package lists were not updated; going on with those that were." >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
