package e2e

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

const cutOffSpawn = "its spawn was cut off"

// settle waits until all that the round has set going has come to rest, and reads the state.
func (d *drill) settle() {
	var listing rig.Result
	defer func() {
		d.story = append(d.story, "  listed: "+rig.Decode[rig.Listing](d.Machine, cmp.Or(listing.Stdout, "{}")).Rows()+" "+listing.Stderr)
	}()
	rig.Await(d.T, "the machine is at rest", func() bool {
		if d.Runs(func(argv []string) bool {
			return slices.Contains(argv, "become-agent") || filepath.Base(argv[0]) == "git"
		}) {
			return false
		}
		listing = d.TryMuster("list", "--json")
		if listing.Status != 0 || listing.Stderr != "" {
			d.T.Fatalf("the state does not open whole: %+v", listing)
		}
		d.listed = map[string]rig.Builder{}
		logged := strings.Fields(rig.ReadFile(d.Home + "/pids"))
		for _, b := range rig.Decode[rig.Listing](d.Machine, listing.Stdout).Builders {
			d.listed[b.ID] = b
			if b.Status != "stopped" && !slices.Contains(logged, strconv.Itoa(b.PID)) && !strings.Contains(b.Problem, cutOffSpawn) {
				return false
			}
		}
		return true
	})
	d.trashed = map[string]string{}
	for _, entry := range rig.Decode[rig.TrashListing](d.Machine, d.Muster("trash", "list", "--json")).Trash {
		// Nothing is promised of one whose purge has begun.
		d.trashed[entry.ID] = entry.Path
		if entry.Purging {
			d.trashed[entry.ID] = ""
		}
	}
}

// check holds the state against all that was asked for.
func (d *drill) check() {
	if twice := rig.ReadFile(d.Home + "/twice"); twice != "" {
		d.T.Fatalf("running twice: %s", twice)
	}
	reasons := map[string]string{}
	for _, verdict := range d.Offer("--include-stale").Skipped {
		reasons[verdict.ID] = verdict.Reason
	}
	for id, b := range d.known {
		if d.checkPresence(id, b) {
			_, isTrashed := d.trashed[id]
			trashedReason := ""
			if isTrashed {
				trashedReason = "stopped-by-user"
			}
			d.checkStanding(id, b, cmp.Or(trashedReason, reasons[id]))
			d.checkWork(id, b)
		}
	}
	expect.Equal(d.T, "the user's own work", rig.ReadFile(d.Dir+"/draft.txt")+rig.ReadFile(d.Dir+"/README.md"), "mine\n# shop\nchanged\n")
}

// checkPresence checks that a builder is neither lost nor revived unasked, and reports whether it is still there.
func (d *drill) checkPresence(id string, b *drilled) bool {
	_, isListed := d.listed[id]
	_, isTrashed := d.trashed[id]
	starts := len(d.Starts(id))
	switch {
	case starts > b.starts && !b.asked:
		d.T.Fatalf("%s was revived unasked", id)
	case isListed && isTrashed:
		d.T.Fatalf("%s is both listed and in the trash", id)
	case !isListed && !isTrashed && (b.owed || starts > 0) && !b.purged:
		d.T.Fatalf("%s is lost", id)
	case !isListed && !isTrashed:
		delete(d.known, id)
		return false
	}
	// A purge that came too late, or was cut off before it began, has taken nothing.
	b.owed, b.starts, b.asked, b.purged = true, starts, false, b.purged && !d.hasWork(id, b)
	return true
}

// checkWork checks the user's files in a builder's worktree, or puts some there.
func (d *drill) checkWork(id string, b *drilled) {
	if b.top != "" && !b.purged && !d.hasWork(id, b) {
		d.T.Fatalf("the work of %s is lost", id)
	}
	if listed, isListed := d.listed[id]; b.top == "" && isListed && listed.Problem == "" && b.starts > 0 {
		b.top = listed.WorktreePath
		expect.Equal(d.T, "what the checkout of "+id+" lacks", d.In(b.top).Shell("git status --porcelain"), "")
		d.In(b.top).Shell(fmt.Sprintf("echo %s | tee untracked.txt kept.ignored README.md; git add README.md", id))
	}
}

// checkStanding checks that a builder is offered unless the user has let it go, and is not if they surely have.
func (d *drill) checkStanding(id string, b *drilled, reason string) {
	b.halted = reason == "stopped-by-user"
	stopped := slices.ContainsFunc(d.orders, func(o *order) bool {
		return o.id == id && (o.verb == "stop" || o.verb == "cleanup") && o.result.Status == 0
	})
	started := slices.ContainsFunc(d.orders, func(o *order) bool { return o.id == id && o.verb == "start" })
	switch {
	case strings.Contains(d.listed[id].Problem, cutOffSpawn):
		expect.Equal(d.T, "the standing and the starts of "+id+", whose spawn was cut off", fmt.Sprint(reason, " ", b.starts),
			"unreadable 0")
	case b.halted && !b.released:
		d.T.Fatalf("%s counts as stopped by the user, who did not stop it", id)
	case stopped && !started && !b.halted:
		d.T.Fatalf("%s was stopped, but its standing is %q", id, reason)
	case reason == "":
		b.released = false
	case reason != "running" && !b.halted && !b.purged:
		d.T.Fatalf("%s is not offered: %s, %+v", id, reason, d.listed[id])
	}
}

// hasWork looks in both places: a move that was cut off leaves the folder in either.
func (d *drill) hasWork(id string, b *drilled) bool {
	return slices.ContainsFunc([]string{b.top, d.trashed[id]}, func(top string) bool {
		return top != "" && rig.ReadFile(top+"/untracked.txt")+rig.ReadFile(top+"/kept.ignored")+
			rig.ReadFile(top+"/README.md") == strings.Repeat(id+"\n", 3)
	})
}

// finish brings everyone back, with the index that they had, from a repository that is whole.
func (d *drill) finish() {
	for id, b := range d.known {
		if strings.Contains(d.listed[id].Problem, cutOffSpawn) {
			d.Muster("cleanup", id)
		}
		if b.top == "" || b.purged {
			continue
		}
		if _, isTrashed := d.trashed[id]; isTrashed {
			d.Muster("restore", id)
		}
		d.Muster("start", id, "--fresh")
		expect.Equal(d.T, "the index of "+id, d.In(b.top).Shell("git status --porcelain"), "M  README.md\n?? untracked.txt")
	}
	d.Shell("git fsck --no-dangling")
	d.Spawn("last", "--", "worker")
}
