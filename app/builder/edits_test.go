package builder

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// A follower that skips snapshots, and is told only of changes, must still know every row.
func TestAFollowerMissesNoChange(t *testing.T) {
	_ = flag.Set("rapid.seed", "7")
	rapid.Check(t, func(t *rapid.T) {
		row := func(id string) Builder { return Builder{ID: id, Title: rapid.StringMatching("[abc]").Draw(t, "title")} }
		snapshot, _ := Snapshot{Builders: []Builder{row("x"), row("y")}, Architects: []Builder{row("main")}}.After(Snapshot{})
		var follower Follower
		known := map[string]string{}
		t.Repeat(map[string]func(*rapid.T){
			"rows are replaced": func(t *rapid.T) {
				for range rapid.SampledFrom([]int{1, 1, 1, maxEdits, maxEdits + 1}).Draw(t, "times") {
					snapshot = snapshot.Replacing(row(rapid.SampledFrom([]string{"x", "y", "z", "main"}).Draw(t, "id")))
				}
			},
			"all is read again": func(t *rapid.T) {
				next := Snapshot{Architects: snapshot.Architects}
				for _, id := range rapid.SampledFrom([][]string{{"x", "y"}, {"y", "x"}, {"x", "z"}, {"x"}, {}}).Draw(t, "ids") {
					next.Builders = append(next.Builders, row(id))
				}
				snapshot, _ = next.After(snapshot)
			},
			"it is given another list": func(*rapid.T) {
				snapshot.Architects = []Builder{row("main")}
			},
			"the follower looks": func(t *rapid.T) {
				changed, everyone := follower.Next(snapshot)
				if everyone {
					clear(known)
				}
				for _, b := range changed {
					known[b.ID] = b.Title
				}
				want := map[string]string{}
				for b := range snapshot.Rows() {
					want[b.ID] = b.Title
				}
				if !maps.Equal(known, want) {
					t.Fatalf("it knows %v, want %v", known, want)
				}
			},
		})
	})
}

func TestAFollowerIsToldOnlyOfWhatHasChanged(t *testing.T) {
	rows := []Builder{{ID: "x"}, {ID: "y"}, {ID: "z"}}
	first, _ := Snapshot{Builders: rows}.After(Snapshot{})
	var follower Follower
	follower.Next(first)
	second := first.Replacing(Builder{ID: "z", Title: "new"})
	reread := slices.Clone(second.Builders)
	reread[0].Title = "new"
	third, equal := Snapshot{Builders: reread}.After(second)
	changed, everyone := follower.Next(third)
	if got := fmt.Sprint(Refs(changed), everyone, equal); got != "[{  x} {  z}] false false" {
		t.Fatal(got)
	}
	if _, equal := (Snapshot{Builders: slices.Clone(reread)}).After(third); !equal {
		t.Fatal("the same rows pass for others")
	}
}
