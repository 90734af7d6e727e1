#!/bin/sh
# Supervises one run of one builder, to tell a quit from a shutdown: tmux reports
# both as status 0, and some agents exit 0 when they are told to end.
# Arguments: the muster program, the builder's folder, the run's token, the launch socket.

muster=$1 folder=$2 token=$3 socket=$4
record=$folder/exit-$token
agent='' ending='' interrupted='' woken=''

pass_on() {
	ending=1 woken=1
	[ -e "$record" ] && echo ending 2>/dev/null >>"$folder/report"
	[ -n "$agent" ] && kill -s "$1" "$agent" 2>/dev/null
}
trap 'pass_on HUP' HUP
trap 'pass_on TERM' TERM
# The terminal sends these two to the agent as well.
trap 'interrupted=1 woken=1' INT
trap 'woken=1' QUIT

# The child locks 9 for this shell's life, then becomes the agent. A background
# command would read /dev/null, so it is handed the terminal through 8.
exec 8<&0 9>>"$folder/life.lock"
"$muster" become-agent "$folder" "$token" "$socket" <&8 8<&- &
agent=$!
[ -n "$ending" ] && pass_on TERM

# A trap ends wait early.
status=''
while :; do
	woken=''
	wait "$agent"
	result=$?
	[ -n "$status" ] && [ "$result" -eq 127 ] && break # it was reaped in the round before
	status=$result
	[ -z "$woken" ] && break
done
agent=''

# No record file: the launch was called off, or another supervisor has the builder.
[ -e "$record" ] || exit 0
echo "$status" >"$record"
touch -r /dev/stdin "$folder/output" 2>/dev/null

# A shutdown may reach the agent first, so a clean exit or Ctrl-C counts as a
# quit only after two more seconds with no signal.
if [ "$status" -eq 0 ] || { [ "$status" -eq 130 ] && [ -n "$interrupted" ]; }; then
	trap '' INT QUIT
	if [ -z "$ending" ]; then
		sleep 2 9>&- &
		wait $! && [ -z "$ending" ] && echo quit >"$record"
	fi
	exit 0
fi
[ -n "$ending" ] && exit 0
exit "$status"
