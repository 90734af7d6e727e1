package tray

import (
	"fmt"
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
)

// maxRows is how many lines fit on a small screen.
const maxRows = 22

// inboxMenu lists what the window's inbox does. Each line leads there, where the whole question is.
// It keeps its place while it is empty, or each first need would have all the menu below it made anew.
func inboxMenu(needs []builder.Need) entry {
	menu := entry{label: fmt.Sprintf("Inbox (%d)", len(needs)), key: "inbox", hidden: len(needs) == 0}
	for i, need := range needs {
		if i == maxListed {
			rest := entry{label: fmt.Sprintf("%d More…", len(needs)-i), choice: window(role.Answering(need.Ref))}
			menu.children = append(menu.children, rest)
			break
		}
		glyph := "○"
		if need.Attention.Asks() {
			glyph = builder.Waiting.Glyph()
		}
		label := glyph + " " +
			builder.OneLine(need.ID+need.On()+" · "+need.Attention.Kind.Word()+" · "+builder.Shorten(need.Attention.Text, 60))
		menu.children = append(menu.children, entry{label: label, choice: window(role.Answering(need.Ref))})
	}
	return menu
}

// fitted moves the end of each list that is too long for the screen into a submenu.
func fitted(entries []entry) []entry {
	entries = slices.Clone(entries)
	if len(entries) > maxRows {
		rest := entries[maxRows-1:]
		entries = append(entries[:maxRows-1:maxRows-1], entry{label: fmt.Sprintf("%d More", len(rest)), children: rest})
	}
	for i := range entries {
		entries[i].children = fitted(entries[i].children)
	}
	return entries
}
