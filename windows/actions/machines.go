package actions

import (
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/setup/service"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// MachineMenu is what can be done with another machine.
func (a Actions) MachineMenu(name string) []widgets.Entry {
	chosen := machine.Choice{Name: name}
	return []widgets.Entry{
		entry(a, "Add Workspace…", workspace.Add.On(name), workspace.Folder{}, func() { a.AskWorkspaceOn(name) }),
		direct(a, "New Shell", "Opening a terminal", inspect.OpenShell.On(name), workspace.Folder{Path: "."}),
		{},
		entry(a, "Connect Again", machine.Reconnect, chosen, func() {
			run(a, "Connecting to "+name, machine.Reconnect, chosen, func(peer builder.Machine) {
				a.tellOf(peer, "Connected to "+name+".")
			})
		}),
		entry(a, "Install Muster There…", machine.Install, machine.InstallRequest{Name: name}, func() { a.askInstall(name) }),
		entry(a, "Remove", machine.Remove, chosen, func() { a.removeMachine(chosen) }),
	}
}

// AskMachine asks how to reach another machine.
func (a Actions) AskMachine() {
	var submit func()
	box := widgets.NewDialog(a, "Add a machine", "Add Machine", func() { submit() })
	way := box.Choice("SSH", "Command")
	address := box.Field("", 1)
	name := box.Field("", 1)
	note := box.Note("")
	way.OnChanged = func() {
		address.SetPlaceHolder([]string{"me@host, or a Host of ~/.ssh/config", "docker exec -i box muster"}[way.Selected])
		name.SetPlaceHolder([]string{"Made from the host", "Such as box"}[way.Selected])
		note.Set([]string{
			"Muster uses your own ssh, with its keys and settings. It must get in with no password, and opens no port.",
			"Any command that runs muster there when arguments are added to it, and passes its input and output on.",
		}[way.Selected])
	}
	way.OnChanged()
	box.Require(address)
	submit = func() {
		typed := strings.TrimSpace(address.Text)
		definition := machine.Definition{Name: strings.TrimSpace(name.Text), Target: typed}
		if way.Selected == 1 {
			if err := (*config.Words)(&definition.Command).UnmarshalTOML(typed); err != nil {
				a.Bar.Say(desk.Notice{
					Text:    "That is not a plain command; check its quotes, and leave out pipes and redirections.",
					Failed:  true,
					Button:  "Edit",
					Pressed: box.Reopen,
				})
				return
			}
			definition.Target = ""
		} else if definition.Name == "" {
			definition.Name = machine.NameFor(typed)
		}
		a.addMachine(definition, box.Reopen)
	}
	box.Open(
		address,
		widgets.Form(widgets.FormRow{Label: "Reach it by", Input: way}, widgets.FormRow{Label: "Address", Input: address},
			widgets.FormRow{Label: "Name", Input: name}),
		note,
	)
}

func (a Actions) addMachine(definition machine.Definition, edit func()) {
	desk.Run(a.Bar, desk.Task[machine.Definition, builder.Machine]{
		Doing: "Connecting to " + definition.Name, Action: machine.Add, Request: definition, Edit: edit,
		Done: func(peer builder.Machine) {
			a.Go(role.Showing(builder.Ref{Machine: peer.Name}))
			a.tellOf(peer, "Added "+peer.Name+".")
		},
	})
}

// tellOf says that something was done, unless the machine has more to say.
func (a Actions) tellOf(peer builder.Machine, done string) {
	notice := desk.Notice{Text: done}
	if peer.Dark {
		notice = desk.Notice{Text: peer.Darkness() + ".", Failed: !peer.Connecting}
	}
	if peer.Fix == builder.FixByInstall {
		notice.Button, notice.Pressed = "Install…", func() { a.askInstall(peer.Name) }
	}
	a.Bar.Say(notice)
}

func (a Actions) removeMachine(chosen machine.Choice) {
	run(a, "Removing "+chosen.Name, machine.Remove, chosen, func(removed machine.Definition) {
		a.Bar.Say(desk.Notice{
			Text:    "Removed " + chosen.Name + ". Its builders go on running there.",
			Button:  desk.Undo,
			Pressed: func() { a.addMachine(removed, nil) },
		})
	})
}

func (a Actions) askInstall(name string) {
	serve := widgets.NewCheck("Also run it there as a user service", false)
	box := widgets.NewDialog(a, "Install Muster on "+name+"?", "Install", func() {
		run(a, "Copying muster to "+name, machine.Install, machine.InstallRequest{Name: name}, func(installed machine.Installed) {
			done := "Installed " + installed.Path + " on " + name + "."
			if !serve.Checked || installed.Dark {
				a.tellOf(installed.Machine, done)
				return
			}
			run(a, "Starting its service", service.Set.On(name), service.Setting{Enabled: true}, func(outcome service.Outcome) {
				a.Bar.Tell(done+" Its service is running.", outcome.Warnings...)
			})
		})
	})
	box.Open(box.Accept, box.Note("This copies the headless muster there, in place of any that is there now. Its builders keep running."),
		serve, box.Note("The service adopts agents, and brings architects back while this machine is away."))
}

// AskWorkspaceOn asks for a typed path, since the folder picker sees only this machine.
func (a Actions) AskWorkspaceOn(name string) {
	var folder *widgets.Field
	var box *widgets.Dialog
	box = widgets.NewDialog(a, "Add a workspace on "+name, "Add Workspace", func() {
		// There, a relative path begins at the home folder.
		a.addWorkspace(builder.Ref{Machine: name, Workspace: strings.TrimPrefix(strings.TrimSpace(folder.Text), "~/")}, box.Reopen)
	})
	folder = box.Field("~/code/shop", 1)
	box.Require(folder)
	box.Open(folder, box.Note("The path of a git repository on "+name+"."), widgets.Inset(0, 6, folder))
}
