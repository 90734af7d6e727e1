#!/bin/sh
# Shows Muster on a scratch home with scripted stand-in agents: spawns builders,
# ends four of them as a restart would, and starts the tray. Nothing of yours is touched.
# Usage: demo.sh MUSTER [BUILDERS [WORKSPACES]]
set -eu

muster=$(realpath "$1") builders=${2:-14} workspaces=${3:-6}
scratch=$(mktemp -d "${TMPDIR:-/tmp}/muster-demo.XXXX")
export MUSTER_HOME="$scratch/home" XDG_CONFIG_HOME="$scratch/config"

end_builders() { for socket in "$scratch"/*/run/tmux.sock; do tmux -S "$socket" kill-server 2>/dev/null || true; done; }
close_window() { "$muster" window close && flock "$MUSTER_HOME/run/windows.lock" true; }
trap 'close_window; end_builders; rm -rf "$scratch"' EXIT
trap 'exit 0' INT TERM

mkdir -p "$MUSTER_HOME"
cp "$(dirname "$0")/stand-in" "$scratch/stand-in"
cat >"$MUSTER_HOME/config.toml" <<EOF
agent = "stand-in"
stall_after = "20s"
# Your own agents and your Codev stay out of the demo.
adopt = false
codev_dir = "$scratch/no-codev"

[agents.stand-in]
command = ["$scratch/stand-in"]
start = ["new", "{conversation}"]
resume = ["resume", "{conversation}"]
reports = true
EOF

names='storefront billing-api docs-site mobile-app search data-pipeline design-system auth-service infra notifications
analytics admin-console payments sdk-go sdk-python scheduler media-service cli gateway status-page ml-ranking exports'
tasks='csv-export:Add CSV export to the orders page
login-loop:Fix the redirect loop after login
retry-hooks:Retry failed webhooks with back-off
tax-rounding:Round tax per line, not per invoice
api-guide:Rewrite the getting-started guide
dark-theme:Give the settings page a dark theme
slow-search:Find out why search is slow on Mondays
rate-limit:Rate-limit the public API
flaky-upload:Stop the upload test from flaking
audit-log:Keep an audit log of permission changes
drop-legacy:Remove the legacy importer'

echo "Spawning $builders scripted stand-in agents in $scratch"
n=0
while [ "$n" -lt "$builders" ]; do
	# One for each workspace, and then most of the rest in the first few.
	place=$n
	[ "$n" -ge "$workspaces" ] && place=$(((n * 7 % 19) * (n * 5 % 17) * workspaces / 400))
	name=$(echo "$names" | tr ' ' '\n' | sed -n "$((place % 22 + 1))p")
	task=$(echo "$tasks" | sed -n "$((n % 11 + 1))p")
	repository=$scratch/$name
	if [ ! -d "$repository" ]; then
		git init -q "$repository"
		git -C "$repository" config user.name Demo
		git -C "$repository" config user.email demo@example.invalid
		git -C "$repository" config commit.gpgsign false
		git -C "$repository" commit -q --allow-empty -m "Begin"
	fi
	id=${task%%:*}
	[ "$n" -ge 11 ] && id=$id-$((n / 11 + 1))
	architect=main
	[ "$place" -eq 0 ] && [ "$n" -gt 0 ] && [ $((n % 2)) -eq 0 ] && architect=checkout
	"$muster" spawn --workspace "$repository" --id "$id" --architect "$architect" --env "PART=$n" --prompt "${task#*:}" >/dev/null
	n=$((n + 1))
	[ "$n" -eq 4 ] || continue
	end_builders
	while "$muster" list --json | grep -q '"pid"\|"unknown"'; do sleep 0.1; done
done
# Two further homes stand in for other machines, and one of them then goes off the network.
cat >"$scratch/reach" <<EOF
#!/bin/sh
[ -e "$scratch/\$1/off" ] && echo "ssh: connect to host \$1 port 22: No route to host" >&2 && exit 255
export MUSTER_HOME="$scratch/\$1"
shift
exec "$muster" "\$@"
EOF
chmod +x "$scratch/reach"
spawn_on() {
	if [ ! -d "$scratch/$1" ]; then
		mkdir "$scratch/$1" && cp "$MUSTER_HOME/config.toml" "$scratch/$1"
		"$muster" machine add "$1" -- "$scratch/reach" "$1" >/dev/null
	fi
	[ -d "$scratch/$1/$2" ] || git clone -q "$scratch/storefront" "$scratch/$1/$2"
	"$muster" spawn --machine "$1" --workspace "$scratch/$1/$2" --id "$3" --env "PART=$4" --prompt "$5" >/dev/null
}
spawn_on workstation indexer reindex 4 'Rebuild the index without downtime'
spawn_on workstation indexer synonyms 5 'Load synonyms from the catalogue'
spawn_on workstation renderer thumbnails 6 'Render thumbnails in parallel'
spawn_on gpu-box trainer tune-ranker 4 'Tune the ranker on the new clicks'
touch "$scratch/gpu-box/off"
"$muster" architect add checkout --workspace "$scratch/storefront" --env PART=4 >/dev/null
git -C "$scratch/storefront" worktree add -q -b try-vite "$scratch/try-vite"
echo "An experiment that nobody came back to" >"$scratch/try-vite/notes.txt"

echo "Starting the tray. Try the notification, the menu and the window; Quit or Ctrl-C ends the demo."
echo "For the commands, in another terminal: MUSTER_HOME=$MUSTER_HOME $muster list"
"$muster"
