package commands

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestMachinesAreAddedListedAndRemoved(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	other := m.With("MUSTER_HOME=" + m.Root + "/other")
	other.SpawnWorkers("a")
	for _, wrong := range [][]string{{"box"}, {"box", "one", "two"}, {"--", "muster"}, {"box", "--"}} {
		expect.Equal(t, fmt.Sprint("the status of ", wrong), m.TryMuster(append([]string{"machine", "add"}, wrong...)...).Status, 2)
	}
	m.Refused("this machine's name", "machine", "add", "Local", "host")
	m.Refused("cannot be a machine's name", "machine", "add", "../up", "host")
	m.Refused("is no SSH target", "machine", "add", "box", "host -oProxyCommand=true")
	m.Refused(`no machine named "box"`, "list", "--machine", "box")
	m.Refused(`no machine named "box"`, "machine", "remove", "box")

	m.Muster("machine", "add", "box", "--", "env", "MUSTER_HOME="+m.Root+"/other", "muster")
	m.Refused("already", "machine", "add", "BOX", "host")
	// It lists this one in turn, which must lead to no loop.
	other.Muster("machine", "add", "back", "--", "env", "MUSTER_HOME="+m.MusterHome, "muster")
	m.AwaitRows("a@box:working")
	expect.Contains(t, m.Muster("machine", "list"), "local  this machine", "box    connected     1 builder")
	expect.Equal(t, "a command for this machine only", m.TryMuster("autostart", "on", "--machine", "box").Status, 2)

	rig.WriteFile(t, m.MusterHome+"/notes/machines/torn.json", `{"name":`)
	rig.WriteFile(t, m.MusterHome+"/machines/box.json", "torn")
	expect.Contains(t, m.TryMuster("list").Stderr, "torn.json is damaged")
	m.AwaitRows("a@box:working")
	m.Muster("machine", "remove", "torn")

	m.Serve()
	stream := m.Stream("")
	stream.AwaitStatus("a", "working")
	other.Muster("stop", "a")
	stream.AwaitStatus("a", "stopped")
	other.Muster("start", "a")
	m.Muster("machine", "remove", "box")
	expect.Contains(t, stream.AwaitText("builder-removed").Data, `"machineName":"box"`)
	expect.Equal(t, "the machines", fmt.Sprint(len(m.List().Machines), rig.Exists(m.MusterHome+"/machines/box.json")), "1 false")
	expect.Equal(t, "the builder there", other.Find("a").Status, "working")
}
