# Receives muster on another machine. It comes on the shell's standard input, and the program
# after it. The braces have the shell read all of this before it runs any.
{
	set -eu
	case ${wanted:=} in
	/*) place=$wanted ;;
	'') place=$HOME/.local/bin/muster ;;
	*)
		place=$(command -v muster || echo /usr/local/bin/muster)
		[ -w "${place%/*}" ] || place=$HOME/.local/bin/muster
		;;
	esac
	printf '\nmuster-system %s\n' "$(uname -sm)"
	read -r size
	mkdir -p "${place%/*}"
	part=$place.part-$$
	trap 'rm -f "$part"' EXIT
	trap 'exit 1' HUP TERM PIPE
	cat >"$part"
	[ "$(wc -c <"$part")" -eq "$size" ] || { echo 'the copy was cut short' >&2 && exit 1; }
	chmod 755 "$part"
	"$part" --version >/dev/null || exit 1
	# A rename leaves a running muster, and every builder, as it is.
	mv -f "$part" "$place"
	echo "muster-installed $place"
	exit
}
