package survey

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/conflict"
	"github.com/muster-app/muster/app/tool/git"
)

// midTurnEvery is how often the files of a builder are read while it works. Nothing announces its edits.
const midTurnEvery = time.Minute

// turnStamp changes when a builder's files are worth reading again: at the end of a turn, and now and then within one.
func turnStamp(b builder.Builder) string {
	if b.Status == builder.Working {
		return fmt.Sprint(b.LastActivity.Truncate(midTurnEvery).Unix(), b.LastOutput.Truncate(midTurnEvery).Unix())
	}
	return fmt.Sprint(b.Status, b.LastActivity.UnixNano())
}

// noteWork keeps a builder for findWork.
func (f *finder) noteWork(b builder.Builder, pair git.Pair, merged bool) {
	// To read a teammate's files is to run the filters that they name.
	if pair.Tip == "" || len(b.Untrusted) > 0 || b.HandedOffTo != "" {
		return
	}
	gitDir, _ := git.OwnDir(b.WorktreePath)
	index := filepath.Join(gitDir, "index")
	f.watch = append(f.watch, index)
	f.work[pair.Repository] = append(f.work[pair.Repository], conflict.Work{
		Ref: b.Ref(), Pair: pair, Published: b.Pull.IsOpen(), Merged: merged,
		Stamp: fmt.Sprint(turnStamp(b), f.looks[b.Ref()], stampOf([]string{index})),
	})
}

// findWork returns what is uncommitted and what would conflict.
func (f *finder) findWork(ctx context.Context) map[builder.Ref]conflict.Finding {
	for repository, one := range f.conflicts {
		if f.work[repository] == nil {
			one.Close()
			delete(f.conflicts, repository)
		}
	}
	all := map[builder.Ref]conflict.Finding{}
	for repository, work := range f.work {
		if f.conflicts[repository] == nil {
			f.conflicts[repository] = &conflict.Finder{Repository: repository}
		}
		found, err := f.conflicts[repository].Find(ctx, work)
		if err != nil && ctx.Err() == nil {
			slog.Warn("conflicts cannot be looked for", "repository", repository, "error", err)
		}
		maps.Copy(all, found)
	}
	return all
}

func (f *finder) close() {
	for _, one := range f.conflicts {
		one.Close()
	}
}
