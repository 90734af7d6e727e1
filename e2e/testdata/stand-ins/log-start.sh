# Sourced by the stand-ins: logs this start's folder, arguments and environment, and obeys
# the test's script for this builder, if there is one.
name=${MUSTER_BUILDER:-by-hand}
mkdir -p "$HOME/starts/$name" "$HOME/typed"
{
	printf '%s\0' "$PWD" "$@" --environment--
	env -0
} >"$HOME/starts/$name/.$$"
n=1
until ln "$HOME/starts/$name/.$$" "$HOME/starts/$name/$n" 2>/dev/null; do n=$((n + 1)); done
rm "$HOME/starts/$name/.$$"
for script in "$HOME/on-start" "$HOME/on-start-$name"; do
	# shellcheck disable=SC1090
	[ -e "$script" ] && . "$script"
done
