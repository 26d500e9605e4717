#!/usr/bin/env bash
# Unpacks LibreOffice 25.2 from Debian 12's backports into the user's cache, and prints the program's path.
# It installs nothing, so the deck tests can run on it beside the system's own: FIDELITY_SOFFICE=$(this script).
set -euo pipefail
version=25.2
home=${XDG_CACHE_HOME:-$HOME/.cache}/fidelity-tests/libreoffice-$version
office=$home/usr/lib/libreoffice

is_ready() { [[ $("$home/soffice" --version 2>/dev/null) == "LibreOffice $version."* ]]; }

# apt works on lists of its own here, and fetches only the packages that the system lacks or has in an older version.
download() {
  local mirror
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | grep -m1 '/debian/*$' || true)
  [[ $mirror ]] || { echo "This needs Debian 12 (bookworm) in apt's sources." >&2; exit 2; }
  mkdir -p "$1"/{lists,archives}/partial
  for suite in bookworm bookworm-backports; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$1/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1" -o Debug::NoLocking=true)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install -y --download-only --no-install-recommends -t bookworm-backports libreoffice-impress
}

# The packages expect to lie at the root, in their links, their start-up settings and their libraries' search path.
relocate() {
  while IFS=$'\t' read -r link target; do
    ln -sfn "$home$target" "$link"
  done < <(find "$home" -lname '/*libreoffice/*' -printf '%p\t%l\n')
  sed -i "s|file://\(/[a-z/]*/libreoffice\)|file://$home\1|g" "$office/program/fundamentalrc" "$office/program/sofficerc"
  # The packages' own install step puts these in place.
  mkdir -p "$home/etc/libreoffice/registry"
  cp -r "$office/share/.registry/." "$home/etc/libreoffice/registry"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' \
    "$office/program:$home/usr/lib/$(uname -m)-linux-gnu" "$office/program/soffice" >"$home/soffice"
  chmod +x "$home/soffice"
}

if ! is_ready; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  chmod 755 "$work"
  download "$work" >&2
  rm -rf "$home"
  mkdir -p "$home"
  for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$home"; done
  relocate
  is_ready || { echo "The backports did not give a LibreOffice $version that runs." >&2; exit 2; }
fi
echo "$home/soffice"
