#!/bin/sh
# Tells Muster of one of Copilot's events, whose name is the argument and whose JSON is the input.
# It prints nothing and never fails, since Copilot would act on either.
exec >/dev/null 2>&1

# The builder is in the conversation that was last given a message. Sub-agents, and conversations that were left open
# in the sidebar, run these hooks too, under ids of their own. No text of the user's can match, since its quotes are escaped.
lines=$(awk -v event="$1" '
function field(name,    found) {
	if (!match($0, "\"" name "\" *: *\"?[A-Za-z0-9_-]+")) return ""
	found = substr($0, RSTART, RLENGTH)
	sub(/^[^:]*: *"?/, "", found)
	return found
}
function isCurrent(id,    line, current) {
	while ((getline line < ENVIRON["MUSTER_REPORT"]) > 0)
		if (line ~ /^(working|waiting|idle) /) current = substr(line, index(line, " ") + 1)
	return id == current
}
NR == 1 {
	id = field("sessionId")
	if (event == "userPromptSubmitted" && field("agentId") == "") state = "working"
	if (event == "agentStop" && isCurrent(id)) state = "idle"
	if (field("notification_type") ~ /^(permission_prompt|elicitation_dialog)$/ && isCurrent(id)) state = "waiting"
	if (state != "") printf "at %s\n%s %s\n", field("timestamp"), state, id
}')
[ -z "$lines" ] || printf '%s\n' "$lines" >>"$MUSTER_REPORT"

# After an error only the transcript can say whether the turn is over.
case "$1 $lines" in
errorOccurred* | *idle*) /bin/sh "$MUSTER_REPORT.after" ;;
esac
exit 0
