// Package turns lists a builder's turns, each with the way to its own diff, back to it, and on from it. It is a pane's tab,
// the details of a finished builder, or a window of its own.
package turns

import (
	"context"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/diffview"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// The buttons of a turn.
const diffButton, rewindButton, forkButton = "Diff", "Rewind", "Fork"

// List belongs to Fyne's goroutine.
type List struct {
	*widgets.Document
	window *desk.Window
	choice timeline.Choice
	turns  timeline.Turns
	again  func()
	// heads has the first line of each turn, and current is the turn that the keyboard is at, or -1 for the last.
	heads   []int
	current int
	// open has the turns whose words are shown whole.
	open map[int]bool
	// wanted is a moment whose turn is to be shown once the turns have been read.
	wanted time.Time
}

// New returns the list of no builder.
func New(window *desk.Window) *List {
	l := &List{Document: widgets.NewDocument(), window: window, again: func() {}}
	l.Side = 16
	l.Follows = true
	l.OnFold = l.fold
	l.OnKey = l.typedKey
	l.OnButton = func(line int, label string) {
		entries := l.entries(l.turnAt(line))
		entries[slices.IndexFunc(entries, func(entry widgets.Entry) bool { return entry.Label == label })].Do()
	}
	return l
}

// Open shows a builder's turns in a window, at the one in which a search has found some words.
func Open(at *desk.Desk, match timeline.Match, words string) {
	at.Aside("turns", "Turns of "+builder.OneLine(match.ID), func(window *desk.Window) *desk.Page {
		l := New(window)
		l.Found = words
		var activity time.Time
		return &desk.Page{
			Content: container.NewStack(widgets.NewSheet(look.Card, "", 0), l.Frame), Keys: Keys(),
			Enter: func(ctx context.Context) {
				l.Begin(ctx, match.Choice)
				l.wanted = match.At
			},
			Draw: func() {
				window.FocusIfFree(l.Document)
				if b, _ := window.Snapshot.Find(match.Ref); !b.LastActivity.Equal(activity) {
					activity = b.LastActivity
					l.Again()
				}
			},
			Chosen: func() builder.Ref { return match.Ref },
			Key: func(key fyne.KeyName) {
				if key == fyne.KeyEscape {
					window.Escape()
				}
			},
		}
	})
}

// Keys are the list's, while it has the keyboard.
func Keys() []desk.Key {
	return []desk.Key{{Name: "Left, Right, Enter", Does: "In the turns: choose one, and open its menu"}}
}

// Begin shows a builder's turns from nothing, until a context ends.
func (l *List) Begin(ctx context.Context, choice timeline.Choice) {
	l.choice = choice
	l.turns = timeline.Turns{}
	l.current = -1
	l.open = map[int]bool{}
	l.Reset(nil)
	// A checkpoint is made a moment after its turn has ended, and nothing announces it.
	reading := desk.Reading[timeline.TurnsRequest, timeline.Turns]{
		Action: timeline.List, Request: timeline.TurnsRequest{Choice: choice, All: true},
		Prepare: func(turns timeline.Turns, err error) func() {
			if err != nil {
				return func() {
					l.Set([]widgets.Line{widgets.Paragraph(widgets.Sentence(err.Error(), choice.ID)+".", widgets.Quiet)})
				}
			}
			return func() { l.take(turns) }
		},
	}
	if choice.Key == "" {
		reading.Soonest = time.Second
		reading.Latest = 30 * time.Second
	}
	l.again = desk.Read(ctx, l.window.Desk, reading)
}

// Again reads at once.
func (l *List) Again() { l.again() }

func (l *List) take(turns timeline.Turns) {
	l.turns = turns
	all := turns.Checkpoints
	if l.wanted.IsZero() || len(all) == 0 {
		l.draw()
		return
	}
	// The index has its times to the millisecond.
	i := slices.IndexFunc(all, func(turn timeline.Turn) bool { return !turn.At.Before(l.wanted) })
	if i < 0 {
		i = len(all) - 1
	}
	l.wanted = time.Time{}
	l.open[i] = true
	l.goTo(i)
}

func (l *List) goTo(i int) {
	l.current = i
	l.draw()
	l.ScrollTo(l.heads[i])
}

func (l *List) turnAt(line int) int {
	i, exact := slices.BinarySearch(l.heads, line)
	if !exact {
		i--
	}
	return i
}

func (l *List) chosen() int {
	if l.current < 0 {
		return len(l.turns.Checkpoints) - 1
	}
	return l.current
}

func (l *List) typedKey(key fyne.KeyName) bool {
	by, moves := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: +1}[key]
	if moves && len(l.turns.Checkpoints) > 0 {
		l.goTo(min(max(0, l.chosen()+by), len(l.turns.Checkpoints)-1))
	}
	return moves
}

func (l *List) fold(name string) {
	if i, err := strconv.Atoi(name); err == nil {
		l.open[i] = !l.open[i]
		l.Hold(l.draw)
		return
	}
	i := l.chosen()
	if i < 0 {
		return
	}
	l.goTo(i)
	whole := widgets.Entry{Label: "Show or Hide All Its Words", Do: func() { l.fold(strconv.Itoa(i)) }}
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(l.Frame)
	widgets.ShowMenu(l.window.Canvas(), at.AddXY(40, 40), append(l.entries(i), whole))
}

// entries are what can be done with a turn.
func (l *List) entries(i int) (entries []widgets.Entry) {
	turn := l.turns.Checkpoints[i]
	if turn.N < 0 || turn.Thinned {
		return nil
	}
	if len(turn.Files) > 0 {
		entries = append(entries, widgets.Entry{Label: diffButton, Do: func() { l.showDiff(turn) }})
	}
	if l.choice.Key != "" {
		return entries
	}
	offered := actions.Actions{Window: l.window}
	return append(entries,
		widgets.Entry{Label: rewindButton, Do: func() { offered.AskRewind(l.choice.Ref, turn, l.Again) }},
		widgets.Entry{Label: forkButton, Do: func() { offered.AskFork(l.choice.Ref, &turn.N) }})
}

func (l *List) showDiff(turn timeline.Turn) {
	desk.Run(l.window.Bar, desk.Task[timeline.TurnRequest, inspect.Changes]{
		Doing: "Reading the turn's diff", Action: timeline.Diff, Request: timeline.TurnRequest{Choice: l.choice, N: turn.N},
		Done: func(changes inspect.Changes) {
			diffview.Show(l.window.Desk, diffview.Patch{
				Title: changes.ID + ", checkpoint " + strconv.Itoa(turn.N), Against: "against " + changes.Base, Text: changes.Patch,
				Cut: changes.Cut,
			})
		},
	})
}
