package tray

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/role"
)

// maxInline is how many lines of running builders stand in the menu itself; more go in a submenu.
const maxInline = 10

// maxListed is the longest list of builders that the menu has at all. A panel asks for the whole menu again after any change.
const maxListed = 100

// entry is one line of the menu. The zero entry is a separator.
type entry struct {
	label             string
	disabled, hidden  bool
	checkbox, checked bool
	choice            choice
	children          []entry
	// key, if set, names a submenu that stays on the screen while its entries change. It has no separator.
	key string
}

// face is all that the tray shows.
type face struct {
	// windows is the head of the menu, which keeps its shape.
	// menu is the rest, and has no separator of its own: systray cannot take one out.
	windows, menu []entry
	tooltip       string
	// needing is the inbox's count, and asking is true if one of those waits. attention is for what else the user should look at.
	needing, recoverable int
	asking, attention    bool
	// until is when time alone changes it.
	until time.Time
}

// describe is pure: the tray draws its result and decides nothing.
func describe(snapshot builder.Snapshot, now time.Time) face {
	offered := recovery.OnOffer(snapshot, now, recovery.Policy{})
	needs := snapshot.Inbox()
	f := face{recoverable: len(offered), needing: len(needs), asking: len(needs) > 0 && needs[0].Attention.Asks()}
	f.windows = []entry{
		{label: "Open Muster", choice: window(role.HierarchyWindow)},
		{label: "History…", choice: window(role.HistoryWindow)},
		{label: "Environments…", choice: window(role.EnvironmentsWindow)},
		{label: "Recovery…", choice: window(role.RecoverWindow)},
		{label: "Settings…", choice: window(role.SettingsWindow)},
		{label: "Launch at Login", checkbox: true, checked: snapshot.Autostart, choice: launchAtLogin(!snapshot.Autostart)},
		{},
	}
	f.menu = []entry{inboxMenu(needs)}
	if f.recoverable > 0 {
		f.menu = append(f.menu, f.recoverableMenu(snapshot, offered, now))
	}
	if len(snapshot.Incoming) > 0 {
		f.menu = append(f.menu, incomingMenu(snapshot.Incoming))
	}
	if setBack := lifecycle.Continuable(snapshot); len(setBack) > 0 {
		label := fmt.Sprintf("Continue Interrupted or Failed (%d)", len(setBack))
		f.menu = append(f.menu, entry{label: label, choice: with(setBack, (*tray).carryOn)})
	}
	running := 0
	for b := range snapshot.Rows() {
		if b.Status.Running() {
			running++
		}
	}
	f.menu = slices.Concat(f.menu, runningMenu(snapshot, running), darkMenu(snapshot.Machines))
	if len(snapshot.Runs) > 0 {
		f.menu = append(f.menu, runsMenu(snapshot.Runs))
	}
	troubles := len(recovery.Troubles(snapshot))
	if troubles > 0 {
		f.menu = append(f.menu, entry{label: "Show " + builder.Count(troubles, "Problem") + "…", choice: window(role.RecoverWindow)})
	}
	f.menu = append(fitted(f.menu), entry{label: "Quit", choice: choice{do: (*tray).quitAll}})

	f.attention = f.recoverable+troubles > 0
	f.tooltip = fmt.Sprintf("Muster: %d running", running)
	for _, part := range []struct {
		count int
		words string
	}{{f.needing, "in the inbox"}, {f.recoverable, "to recover"}, {troubles, "in trouble"}} {
		if part.count > 0 {
			f.tooltip += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return f
}

// darkMenu says which machines' builders are missing from the menu.
func darkMenu(machines []builder.Machine) []entry {
	dark := slices.DeleteFunc(slices.Clone(machines), func(peer builder.Machine) bool { return peer.Reason == "" })
	switch len(dark) {
	case 0:
		return nil
	case 1:
		return []entry{{label: dark[0].Name + " is unreachable…", choice: window(role.HierarchyWindow)}}
	}
	return []entry{{label: builder.Count(len(dark), "machine") + " are unreachable…", choice: window(role.HierarchyWindow)}}
}

func (f *face) recoverableMenu(snapshot builder.Snapshot, offered []recovery.Verdict, now time.Time) entry {
	all := recovery.Refs(offered)
	builders := make([]builder.Builder, len(offered))
	for i, verdict := range offered {
		builders[i] = verdict.Builder
	}
	label := fmt.Sprintf("Recoverable Builders (%d)", len(offered))
	children := []entry{{label: "Recover All", choice: recovering(recovery.Request{Builders: all})}}
	if slices.ContainsFunc(builders, func(b builder.Builder) bool { return b.MidTurn }) {
		children = append(children,
			entry{label: "Recover and Continue", choice: recovering(recovery.Request{Builders: all, Continue: true})})
	}
	children = append(children, entry{})
	if len(offered) > maxListed {
		return entry{label: label, children: append(children, entry{label: "Choose…", choice: window(role.RecoverWindow)})}
	}
	children = append(children, underWorkspaces(builders, func(b builder.Builder) entry {
		age, changes := builder.Ago(b.LastActivity, now)
		f.until = builder.Sooner(f.until, changes)
		return recoverableRow(snapshot, b, age)
	})...)
	return entry{label: label, children: children}
}

func recoverableRow(snapshot builder.Snapshot, b builder.Builder, age string) entry {
	one := []builder.Ref{b.Ref()}
	pending := snapshot.ReviveOf(b.Ref()).State.Pending()
	row := entry{label: name(b, 40) + " · " + age}
	if what := snapshot.ReviveOf(b.Ref()).WaitingFor; what != "" {
		row.label = name(b, 40) + " · waiting for " + builder.OneLine(what)
	} else if b.LastError != "" {
		row.label += " · failed"
		row.children = append(row.children, entry{label: builder.Shorten(builder.OneLine(b.LastError), 90), disabled: true})
	} else if b.StopNote() != "" {
		row.label += " · see note"
		row.children = append(row.children, entry{label: builder.Shorten(builder.OneLine(b.StopNote()), 90), disabled: true})
	}
	switch recovery.NextStep(b) {
	case recovery.StepChoose:
	case recovery.StepFresh:
		fresh := recovering(recovery.Request{Builders: one, Fresh: true})
		row.children = append(row.children, entry{label: "Start Fresh", disabled: pending, choice: fresh})
	default:
		row.children = append(row.children, entry{label: "Recover", disabled: pending, choice: recovering(recovery.Request{Builders: one})})
	}
	for _, conversation := range b.Conversations {
		label := "Recover in “" + builder.Shorten(cmp.Or(conversation.Opening, conversation.ID), 50) + "”"
		row.children = append(row.children,
			entry{label: label, disabled: pending, choice: recovering(recovery.Request{Builders: one, Conversation: conversation.ID})})
	}
	row.children = append(row.children, handOffEntry(snapshot, b),
		entry{label: "Clean Up", disabled: pending, choice: with(b.Ref(), (*tray).cleanup)})
	return row
}

// runningMenu's rows open their terminals. Only in a team have they more to offer, which costs a second click.
func runningMenu(snapshot builder.Snapshot, count int) []entry {
	label := fmt.Sprintf("Running Builders (%d)", count)
	switch {
	case count == 0:
		return []entry{{label: "No builders running", disabled: true}}
	case count > maxListed:
		return []entry{{label: label + "…", choice: window(role.HierarchyWindow)}}
	}
	running := slices.DeleteFunc(slices.Concat(snapshot.Architects, snapshot.Builders), func(b builder.Builder) bool {
		return !b.Status.Running()
	})
	slices.SortStableFunc(running, byWorkspace(running))
	rows := underWorkspaces(running, func(b builder.Builder) entry {
		state := string(b.Shown())
		if b.CanContinue() {
			state = b.Mark()
		}
		row := entry{
			label: b.Status.Glyph() + " " + name(b, 40) + " · " + state, disabled: lifecycle.OpenTerminal.WhyNot(snapshot, b.Ref()) != "",
			choice: terminal(b.Ref()),
		}
		if snapshot.User != "" && !b.SharedFolder {
			return entry{
				label:    row.label,
				children: []entry{{label: "Open Terminal", disabled: row.disabled, choice: row.choice}, handOffEntry(snapshot, b)},
			}
		}
		return row
	})
	if len(rows) <= maxInline {
		return rows
	}
	return []entry{{label: label, key: "running", children: rows}}
}

// byWorkspace orders builders by where their workspace first appears.
func byWorkspace(builders []builder.Builder) func(a, b builder.Builder) int {
	first := map[builder.Ref]int{}
	for i, b := range slices.Backward(builders) {
		first[b.Ref().Home()] = i
	}
	return func(a, b builder.Builder) int { return first[a.Ref().Home()] - first[b.Ref().Home()] }
}

// underWorkspaces heads each workspace's rows with its name, since ids repeat across workspaces. Many go in a submenu for each.
func underWorkspaces(builders []builder.Builder, row func(builder.Builder) entry) []entry {
	several := builders[0].Ref().Home() != builders[len(builders)-1].Ref().Home() || builders[0].Ref().Machine != ""
	nested := several && len(builders) > maxRows
	var rows []entry
	for i, b := range builders {
		if several && (i == 0 || builders[i-1].Ref().Home() != b.Ref().Home()) {
			rows = append(rows, entry{label: b.Ref().Place(), disabled: !nested})
		}
		if nested {
			rows[len(rows)-1].children = append(rows[len(rows)-1].children, row(b))
		} else {
			rows = append(rows, row(b))
		}
	}
	return rows
}

// name is "id · title", or the id alone.
func name(b builder.Builder, titleLength int) string {
	if b.Title == "" {
		return builder.OneLine(b.ID)
	}
	return builder.OneLine(b.ID + " · " + builder.Shorten(b.Title, titleLength))
}
