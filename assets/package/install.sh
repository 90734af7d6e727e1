#!/bin/sh
# Installs the Muster beside this script below a prefix, or removes it. Builders and their state are not touched.
# Usage: install.sh [--remove] [PREFIX]      The prefix is ~/.local unless you give another.
set -eu

remove=''
[ "${1:-}" = --remove ] && remove=1 && shift
prefix=${1:-$HOME/.local}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac
root=${DESTDIR:-}$prefix
list=$root/share/doc/muster/installed-files

if [ -n "$remove" ]; then
	[ -f "$list" ] || { echo "Muster is not installed in $prefix." >&2 && exit 1; }
	while IFS= read -r file; do rm -f "$root/$file"; done <"$list"
	rm "$list"
	rmdir "$root/share/doc/muster/docs" "$root/share/doc/muster" "$root/lib/muster" 2>/dev/null || true
	echo "Removed Muster from $prefix. Builders keep running, and their state stays."
	exit
fi

cd "$(dirname "$0")"
mkdir -p "${list%/*}"
find bin lib share -type f >"$list"
while IFS= read -r file; do
	mkdir -p "$root/${file%/*}"
	cp "$file" "$root/$file.new"
	# A desktop's PATH may lack the prefix.
	if [ "${file##*.}" = desktop ]; then
		while IFS= read -r line; do
			case $line in Exec=muster*) line="Exec=\"$prefix/bin/muster\"${line#Exec=muster}" ;; esac
			printf '%s\n' "$line"
		done <"$file" >"$root/$file.new"
	fi
	# A rename leaves a running muster as it is, and never shows half a program.
	mv -f "$root/$file.new" "$root/$file"
done <"$list"

echo "Installed $prefix/bin/muster."
[ -z "${DESTDIR:-}" ] || exit 0
if [ "$(id -u)" -ne 0 ] || [ -z "${SUDO_USER:-}" ]; then "$prefix/bin/muster" autostart mend; fi
case :$PATH: in *:"$prefix/bin":*) ;; *) echo "Add $prefix/bin to your PATH." ;; esac
