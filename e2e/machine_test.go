package e2e

import (
	"debug/elf"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// join makes another machine, which the laptop reaches over SSH and has on its list.
func join(laptop *rig.Machine, name string) *rig.Far {
	laptop.T.Helper()
	far := laptop.Reach(name, rig.NewMachine(laptop.T))
	laptop.Muster("machine", "add", name, name)
	return far
}

func TestARemoteBuilderIsWorkedLikeALocalOne(t *testing.T) {
	for _, withTray := range []bool{false, true} {
		t.Run(fmt.Sprint("serving ", withTray), func(t *testing.T) {
			laptop := rig.NewMachine(t) // alone, since a late answer makes a command fail
			box := join(laptop, "box")
			if withTray {
				laptop.Serve()
			}
			laptop.SpawnWorkers("twin")
			laptop.Refused("Name a folder of box with --workspace", "--machine", "box", "spawn",
				"--id", "x", "--base", "nowhere", "--", "worker")
			twin := laptop.With("ONLY_HERE=1").Spawn("twin", "--machine", "box", "--workspace", box.Dir, "--", "worker")
			expect.Equal(t, "its place", twin.Machine+" "+twin.Workspace, "box "+box.Dir)
			expect.Equal(t, "a variable of the laptop's", box.AwaitStarts("twin", 1).Env["ONLY_HERE"], "")
			logins := box.Logins()
			// From here on, the current folder's workspace stands for the one there of the same name.
			fix := laptop.Spawn("fix", "--machine", "box", "--agent", "claude", "--prompt", "it's \"$(all)\" text")
			box.AwaitStatus("fix", "idle")
			expect.Equal(t, "the prompt", rig.After(box.AwaitStarts("fix", 1).Args, "--"), "it's \"$(all)\" text")
			expect.Equal(t, "the rows", laptop.List().Rows(), "twin@local:working twin@box:working fix@box:idle")
			for scope, want := range map[string]string{"local": "twin@local:working", "box": "twin@box:working fix@box:idle"} {
				expect.Equal(t, "the rows of "+scope,
					rig.Decode[rig.Listing](laptop, laptop.Muster("list", "--json", "--machine", scope)).Rows(),
					want)
			}
			expect.Contains(t, laptop.Muster("list"), box.Dir+" on box")

			laptop.In("/").Refused(box.Dir+" on box", "stop", "twin")
			laptop.Muster("send", "twin", "for the laptop")
			laptop.Muster("send", "twin", "--machine", "box", "for the box; $(true)")
			box.AwaitTyped("twin", "for the box; $(true)\n")
			expect.Equal(t, "what the laptop's has read", laptop.Typed("twin"), "for the laptop\n")
			expect.Contains(t, laptop.Muster("peek", "fix"), "conversation ")
			rig.WriteFile(t, fix.WorktreePath+"/new.txt", "from afar\r\n")
			expect.Contains(t, laptop.Muster("diff", "fix")+"\r", "+from afar\r")
			expect.Contains(t, laptop.Muster("list", "--json", "--detail", "--machine", "box", "--workspace", "shop"),
				`"standing":{"base":"main"`)

			expect.Contains(t, laptop.Muster("stop", "fix", "--json"), `"machine":"box"`, `"status":"stopped"`)
			laptop.Muster("start", "fix")
			expect.Equal(t, "its conversation", rig.After(box.AwaitStarts("fix", 2).Args, "--resume"), fix.ConversationID)
			expect.Contains(t, laptop.Muster("cleanup", "fix"), "`muster restore fix --machine box`")
			expect.Contains(t, laptop.Muster("trash", "list", "--machine", "box"), "fix")
			laptop.Muster("restore", "fix")
			expect.Equal(t, "its work", rig.ReadFile(fix.WorktreePath+"/new.txt"), "from afar\r\n")
			if withTray {
				expect.Equal(t, "further connections", box.Logins()-logins, 0)
			}

			box.Restart()
			laptop.AwaitRows("twin@local:working twin@box:stopped fix@box:stopped")
			expect.Equal(t, "the offer", laptop.Offer().Recoverable[0].Machine, "box")
			laptop.WantOffer("twin:running", "--machine", "local")
			revived := laptop.Apply()["twin"]
			expect.Equal(t, "the revive", fmt.Sprint(revived.Machine, " ", revived.OK), "box true")
			box.AwaitStarts("twin", 2)
			laptop.AwaitStarts("twin", 1)
		})
	}
}

func TestAttachAndOpenTerminalGoThroughSSH(t *testing.T) {
	laptop := newMachine(t)
	box := join(laptop, "box")
	odd := box.Repository("it's a $(shop)")
	box.In(odd).SpawnWorkers("far")
	laptop.AwaitRows("far@box:working")
	// A terminal that the server has never heard of.
	laptop.Spawn("terminal", "--", "sh", "-c", "until TERM=made-up muster attach far; do :; done")
	laptop.AwaitScreen("terminal", "worker ready")
	laptop.Tmux("send-keys", "-t", laptop.Pane("terminal"), "typed through ssh", "Enter")
	box.AwaitTyped("far", "typed through ssh\n")

	laptop.Configure(fmt.Sprintf("terminal = [%q, '-e']", rig.Need(t, "xterm")))
	desktop := laptop.LogInFully()
	desktop.StartTray()
	desktop.AwaitMenu("it's a $(shop) on box", "far · working")
	desktop.Choose("far · working")
	rig.Await(t, "a second terminal shows it", func() bool { return strings.Count(box.Tmux("list-clients")+"\n", "\n") == 2 })
}

func TestInstallCopiesAStaticProgramAndOffersItsService(t *testing.T) {
	headless := rig.Headless(t)
	program, err := elf.Open(headless)
	rig.Must(t, err)
	libraries, _ := program.ImportedLibraries()
	expect.Equal(t, "its libraries and its loader", fmt.Sprint(libraries, program.Section(".interp") != nil), "[] false")
	rig.Must(t, program.Close())

	laptop := rig.NewMachine(t) // alone, since a late answer makes a command fail
	box := laptop.Reach("box", rig.NewMachine(t))
	rig.Must(t, os.Remove(box.Bin+"/muster"))
	expect.Contains(t, laptop.TryMuster("machine", "add", "box", "box").Stderr, "muster was not found there",
		"`muster machine install box`")
	rig.WriteFile(t, laptop.Root+"/broken", "#!/bin/sh\necho no such library >&2; exit 1\n")
	laptop.Refused("no such library", "machine", "install", "box", "--from", laptop.Root+"/broken")
	expect.Equal(t, "what a failure leaves", box.Shell("ls -A ~/.local/bin"), "")

	// As a package lays them out.
	laptop.Shell(fmt.Sprintf(
		"mkdir -p ~/usr/bin ~/usr/lib/muster; cp %s ~/usr/bin; cp %s ~/usr/lib/muster/muster-headless-linux-$(dpkg --print-architecture)",
		rig.Binary("muster"), headless,
	))
	installed := box.Home + "/.local/bin/muster"
	expect.Contains(t, laptop.Run(laptop.Home+"/usr/bin/muster", "machine", "install", "box"), installed,
		"`muster service on --machine box`")
	box.Run("cmp", headless, installed)
	expect.Contains(t, box.Try(installed, "open", "hierarchy").Stderr, "headless build")
	laptop.Spawn("a", "--machine", "box", "--workspace", box.Dir, "--", "worker")

	rig.WriteFile(t, box.Bin+"/systemctl", "#!/bin/sh\necho \"$@\" >> ~/systemctl\n")
	rig.WriteFile(t, box.Bin+"/loginctl", "#!/bin/sh\nexit 1\n")
	expect.Contains(t, laptop.TryMuster("machine", "install", "box", "--from", headless, "--service").Stderr, "enable-linger")
	unit := box.Home + "/.config/systemd/user/muster.service"
	expect.Contains(t, rig.ReadFile(unit), `ExecStart="`+installed+`" serve`, "KillMode=process", `"MUSTER_HOME=`+box.MusterHome)
	expect.Contains(t, rig.ReadFile(box.Home+"/systemctl"), "--user enable muster.service", "--user restart muster.service")
	laptop.Muster("service", "off", "--machine", "box")
	expect.Equal(t, "the unit afterwards", rig.Exists(unit), false)
	expect.Equal(t, "the builder, after its program was replaced", laptop.List().Rows()+fmt.Sprint(len(box.Starts("a"))), "a@box:working1")
}
