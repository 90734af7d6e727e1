package hierarchy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/role"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// fleet is 60 builders in 22 workspaces, with every status but waiting, and every other kind of mark.
func fleet() builder.Snapshot {
	s := builder.Snapshot{Host: "box", MaxAgeDays: 7, OfferAutostart: true, Problems: []builder.Problem{{Message: "a fault"}}}
	for i := range 22 {
		s.Workspaces = append(s.Workspaces, fmt.Sprint("/w/space", i))
		s.Plots = append(s.Plots, builder.Plot{Path: s.Workspaces[i]})
	}
	s.Plots[1].Dark, s.Plots[2].Setup.Problem, s.Plots[2].Leftovers = "gone", "a typo", []builder.Leftover{{Path: "/old"}}
	statuses := []builder.Status{builder.Working, builder.Idle, builder.Stalled, builder.Stopped, builder.Unknown}
	for i := range 60 {
		place := i
		if i >= 22 {
			place = i * i % 7
		}
		s.Builders = append(s.Builders, builder.Builder{
			Workspace: s.Workspaces[place], ID: fmt.Sprint("b", i), Title: fmt.Sprint("Task number ", i), Architect: "main",
			Agent: "claude", Source: builder.OwnSource,
			Status: statuses[i%5], HeldMessages: i % 3, DevServer: i%7 == 0, LastError: "it failed", Unread: i == 21,
			Detail: &builder.Detail{Standing: &builder.Standing{Ahead: 1, Merged: i%4 == 0}, Activity: builder.Activity{}.With(time.Now())},
		})
	}
	return s
}

// fixed is the theme in one variant.
type fixed struct {
	look.Theme
	variant fyne.ThemeVariant
}

func (f fixed) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return f.Theme.Color(name, f.variant)
}

func open(t *testing.T, variant fyne.ThemeVariant, snapshot builder.Snapshot) *View {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(fixed{variant: variant})
	window := (&desk.Desk{Machine: silent{}, Data: t.TempDir(), ToUI: func(func()) {}}).NewWindow("hierarchy", size, func() {})
	v := New(window)
	window.SetPage(&v.Page)
	window.SetContent(v.Content)
	window.Resize(size)
	v.show(snapshot)
	return v
}

var size = fyne.NewSize(1180, 740)

// silent is a machine that has nothing to say.
type silent struct{ action.Machine }

func (silent) Do(context.Context, string, json.RawMessage) (json.RawMessage, error) {
	return json.RawMessage("{}"), nil
}

func (v *View) show(snapshot builder.Snapshot) {
	for i, b := range snapshot.Builders {
		snapshot.Builders[i].Attention = builder.AttentionOf(b)
	}
	v.window.Snapshot = snapshot
	v.window.Known = true
	v.Draw()
}

// isRust takes in rust's blends with the ground too, and none of ochre's or the error colour's.
func isRust(c color.Color) bool {
	r, g, b, _ := c.RGBA()
	red, green, blue := float64(r>>8), float64(g>>8), float64(b>>8)
	hue := 60 * (green - blue) / (red - blue)
	return red-blue > 70 && hue > 8 && hue < 27
}

func TestRustIsOnGatesOnly(t *testing.T) {
	expect.Thorough(t)
	for _, variant := range []fyne.ThemeVariant{theme.VariantLight, theme.VariantDark} {
		snapshot := fleet()
		v := open(t, variant, snapshot)
		v.board.choose(v.board.arranged.find(key{builderItem, snapshot.Builders[0].Ref()}))
		v.closePane()
		rust := func() (points []fyne.Position) {
			picture := v.window.Canvas().Capture()
			for y := range picture.Bounds().Dy() {
				for x := range picture.Bounds().Dx() {
					if isRust(picture.At(x, y)) {
						points = append(points, fyne.NewPos(float32(x), float32(y)))
					}
				}
			}
			return points
		}
		if points := rust(); len(points) > 0 {
			t.Fatalf("with no gate, %d pixels are rust, the first at %v", len(points), points[0])
		}

		snapshot.Builders[2].Status = builder.Waiting
		v.show(snapshot)
		row, driver := v.board.arranged.find(key{builderItem, snapshot.Builders[2].Ref()}).box, fyne.CurrentApp().Driver()
		inRow := 0
		for _, point := range rust() {
			if row.Holds(point.Subtract(driver.AbsolutePositionForObject(v.board))) {
				inRow++
			} else if point.Y < driver.AbsolutePositionForObject(v.foot.totals).Y {
				t.Fatalf("rust at %v, which is neither the gate's row nor its total", point)
			}
		}
		if inRow < 40 {
			t.Fatalf("the gate's row has %d rust pixels", inRow)
		}
	}
}

func TestPlotsPackByTheirOwnHeightAtAnyWidth(t *testing.T) {
	p := open(t, theme.VariantLight, fleet()).board.page
	for width, columns := range map[float32]int{700: 2, 1180: 3, 1920: 5, 2560: 7} {
		a, bottoms := arrange(p, width, arrangement{}), map[float32]float32{}
		for _, plot := range a.plots[1:] {
			last := plot.items[len(plot.items)-1].box
			if plot.box.Y != cmp.Or(bottoms[plot.box.X], machineHeader) || plot.box.Y+plot.box.H != last.Y+last.H+plotFoot {
				t.Fatalf("at %v, %s has a gap above or within it", width, plot.home)
			}
			if plot.box.W < leastPlotWidth || plot.box.X+plot.box.W > a.peers[0].X+a.peers[0].W || plot.box.Y+plot.box.H > a.peers[0].H {
				t.Fatalf("at %v, %s is at %v, in the lot %v", width, plot.home, plot.box, a.peers[0])
			}
			bottoms[plot.box.X] = plot.box.Y + plot.box.H + plotGap
		}
		if len(bottoms) != columns {
			t.Errorf("at %v there are %d columns, want %d", width, len(bottoms), columns)
		}
	}
}

func TestBuildersStandUnderTheirArchitect(t *testing.T) {
	var got []string
	for _, row := range groups([]builder.Builder{
		{ID: "lead", Architect: "lead", Role: builder.RoleArchitect}, {ID: "a", Architect: "lead"}, {ID: "b", Architect: "gone"},
		{ID: "c", Architect: "main"}, {ID: "d", Architect: "lead"},
	}, func(builder.Builder) bool { return true }) {
		got = append(got, row.ID+strings.ToUpper(row.text))
	}
	if want := "c lead a d FOR THE ARCHITECT GONE b"; strings.Join(got, " ") != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestAnUpdateKeepsTheScrollTheSelectionAndTheColumns(t *testing.T) {
	snapshot := fleet()
	v := open(t, theme.VariantLight, snapshot)
	v.hear(role.Word{Selected: snapshot.Builders[20].Ref()})
	offset, columns := v.board.scroll.Offset, v.board.arranged.columnOf
	snapshot.Builders = slices.Delete(slices.Clone(snapshot.Builders), 3, 4)
	v.show(snapshot)
	if offset.Y == 0 || v.board.scroll.Offset != offset || v.board.current().ID != "b20" ||
		!maps.Equal(v.board.arranged.columnOf, columns) {
		t.Fatalf("it was at %v, and is at %v with %v selected", offset, v.board.scroll.Offset, v.board.selected)
	}
}

func TestTheKeyboardFiltersJumpsAndReachesEveryRow(t *testing.T) {
	snapshot := fleet()
	snapshot.Builders = slices.DeleteFunc(snapshot.Builders,
		func(b builder.Builder) bool { return b.Status == builder.Stalled && b.ID != "b17" })
	snapshot.Builders[4].Status = builder.Waiting
	snapshot.Builders[8].Status = builder.Waiting
	v := open(t, theme.VariantLight, snapshot)
	var jumps []string
	for range 5 {
		test.Type(v.board, " ")
		jumps = append(jumps, v.board.selected.ID)
	}
	v.toggleNeedsMe()
	needing := v.board.page.peers[0].shown
	v.typedKey(fyne.KeyEscape) // the pane
	v.typedKey(fyne.KeyEscape)
	test.Type(v.board, "NUMBER 17x")
	v.typedKey(fyne.KeyBackspace)
	if got := fmt.Sprint(jumps, needing, v.board.page.peers[0].shown, v.board.page.builders,
		" ", v.board.selected.ID); got != "[b5 b10 b17 b21 b5] 4 1 49 b17" {
		t.Fatalf("got %s", got)
	}

	v.typedKey(fyne.KeyEscape)
	v.window.Resize(fyne.NewSize(2000, 740))
	columns := v.board.arranged.columns
	reached := map[key]bool{}
	for _, keys := range [][]fyne.KeyName{{fyne.KeyLeft, fyne.KeyLeft}, {fyne.KeyRight}, {fyne.KeyRight}} {
		for _, name := range slices.Concat(keys, []fyne.KeyName{fyne.KeyHome}, slices.Repeat([]fyne.KeyName{fyne.KeyDown}, 40)) {
			v.typedKey(name)
			reached[v.board.selected] = true
			expect.Equal(t, "the columns, also over a header", v.board.arranged.columns, columns)
		}
	}
	if want := 22 + 49 + 1; len(reached) != want {
		t.Fatalf("the arrows reach %d items, want %d", len(reached), want)
	}
}

// W9.
func TestAMenuHasTheLikelyActionFirstAndGivesAReasonOnce(t *testing.T) {
	snapshot := fleet()
	snapshot.Builders[0].Status = builder.Waiting
	snapshot.Builders[0].Gate = "plan-approval"
	snapshot.Builders[0].Detail.Spec = "/spec.md"
	snapshot.Plots[0].Setup.Prepares = true
	snapshot.Builders[3].LastActivity = time.Now()
	snapshot.Builders[13].HandedOffTo = "bob"
	v := open(t, theme.VariantLight, snapshot)
	for i, want := range map[int]string{
		0: "Approve plan-approval…|Request Changes…|Open Terminal|Open in Editor|Open Worktree Folder|Open Shell|Open Spec|" +
			"Run Worktree Setup|Show Dev Server|Stop Dev Server|Rename…|Fork…|Stop|Hand off to…|Finish…|Clean Up…",
		3:  "Recover|Open in Editor|Open Worktree Folder|Open Shell|Rename…|Fork…|Hand off to…|Finish…|Clean Up…",
		13: "Take Back from @bob…|Discard Held Messages|Open Worktree Folder|Owned by @bob; use Take Back to resume control.",
	} {
		expect.Equal(t, "a menu", menuText(v.actions.BuilderMenu(snapshot.Builders[i])), want)
	}
	dark := menuText(v.actions.WorkspaceMenu(builder.Ref{Workspace: "/w/space1"}))
	expect.Equal(t, "a dark workspace's menu", dark, "Relink…|Remove|Its folder cannot be read.")
}

func menuText(menu []widgets.Entry) string {
	var entries []string
	for _, entry := range menu {
		if entry.Label != "" {
			entries = append(entries, strings.TrimSuffix(entry.Label+": "+entry.WhyNot, ": "))
		}
	}
	return strings.Join(entries, "|")
}
