package codev

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform"
)

const (
	// downFor is how long a terminal or its agent must have been seen down, in all, for the start to have failed.
	downFor = 10 * time.Second
	// settleTime is how long a terminal and its agent must stay up to be believed.
	settleTime = time.Second
)

// Revive implements source.Source.
func (s *Source) Revive(ctx context.Context, b builder.Builder, options source.ReviveOptions) ([]string, error) {
	f := s.farm(ctx)
	warnings, err := s.respawn(ctx, f, b, options.Census)
	if err != nil {
		// Read again: a spawn that failed late has changed the terminal's id.
		if m, findErr := f.find(context.WithoutCancel(ctx), b.Handle); findErr == nil {
			_ = s.notes.Put(b.Handle, note{Terminal: m.terminal, Stopped: b.Ending == builder.StoppedByUser, LastError: err.Error()})
		}
		return nil, err
	}
	_ = s.notes.Delete(b.Handle) // the new terminal outdates it anyway
	if b.Notice != "" {
		warnings = append(warnings, "it is in a new conversation, since Codev could not resume its own")
	}
	if options.Continue != "" && b.MidTurn {
		if _, err := s.Send(ctx, b, source.Message{Text: b.Signs.Setback.Message(options.Continue)}); err != nil {
			warnings = append(warnings, "it was not told to continue: "+err.Error())
		}
	}
	return warnings, nil
}

func (s *Source) respawn(ctx context.Context, f farm, b builder.Builder, census *agent.Census) (warnings []string, err error) {
	tool, err := f.findAfx(ctx, b.Workspace)
	if err != nil {
		return nil, err
	}
	if warnings, err = s.wake(ctx, f, tool); err != nil {
		return nil, err
	}
	// Asked to resume a live builder, Codev starts a second agent.
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return nil, err
	}
	if living, err := m.living(); err != nil || len(living) > 0 {
		return warnings, err
	}
	notes, err := s.readyResume(ctx, b, census)
	if err != nil {
		return nil, err
	}
	warnings = append(warnings, notes...)
	if err := tool.as(m.architect).run(ctx, resumeArguments(b)...); err != nil {
		return nil, err
	}
	return warnings, f.confirm(ctx, b.Handle)
}

func resumeArguments(b builder.Builder) []string {
	return []string{"spawn", projectOf(b.WorktreePath).number, "--resume", "--protocol", b.Protocol}
}

// wake starts Tower if it is down, and the workspace's architects if any is. One revive does it for all.
func (s *Source) wake(ctx context.Context, f farm, tool afx) (warnings []string, err error) {
	unlock, err := safefile.Lock(ctx, s.paths.Lock("tower"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err = f.askTower(ctx, http.MethodGet, "/health", nil); errors.Is(err, errTowerDown) {
		if err := tool.startTower(ctx); err != nil {
			return nil, err
		}
	}
	if err := f.awaitTower(ctx); err != nil {
		return nil, err
	}
	// In a folder without codev/, activating would first run `codev adopt`, which writes there.
	if !safefile.Exists(filepath.Join(tool.dir, "codev")) {
		return nil, nil
	}
	r, err := f.read(ctx)
	if err != nil || r.architectsUp(tool.dir) {
		return nil, err
	}
	if err := tool.run(ctx, "workspace", "start"); err != nil {
		warnings = append(warnings, "its architects did not come back: "+err.Error())
	}
	return warnings, nil
}

func (r roster) architectsUp(workspace string) (up bool) {
	for _, m := range r.members {
		if m.kind == architectKind && m.workspace == workspace {
			if living, _ := m.living(); len(living) == 0 {
				return false
			}
			up = true
		}
	}
	return up
}

// confirm does not take afx's word: it waits until the terminal and its agent have stayed up.
func (f farm) confirm(ctx context.Context, handle string) error {
	var upSince, lastLook time.Time
	var down time.Duration
	return poll(ctx, "its agent to start", func() (bool, error) {
		// A long gap between two looks is this machine's slowness, and says nothing of the agent.
		gap := min(time.Since(lastLook), settleTime)
		lastLook = time.Now()
		err := f.checkUp(ctx, handle)
		if err == nil && !upSince.IsZero() {
			return time.Since(upSince) >= settleTime, nil
		}
		if err == nil {
			upSince = time.Now()
			return false, nil
		}
		upSince = time.Time{}
		down += gap
		if down < downFor {
			return false, nil
		}
		return true, err
	})
}

func (f farm) checkUp(ctx context.Context, handle string) error {
	m, err := f.find(ctx, handle)
	if err != nil {
		return err
	}
	living, err := m.living()
	if err != nil {
		return err
	}
	if len(living) == 0 {
		return errors.New("afx reported success, but the builder's terminal is not alive; see tower.log in " + string(f))
	}
	table, err := system.Processes(ctx)
	if err != nil {
		return err
	}
	// Under the terminal, a loop in bash restarts the agent, with a sleep between tries.
	family := platform.Family(table, living[0].process)
	loop := slices.IndexFunc(family, func(p platform.ProcessInfo) bool {
		return slices.ContainsFunc(p.Argv(), func(word string) bool { return filepath.Base(word) == ".builder-start.sh" })
	})
	if loop >= 0 && !slices.ContainsFunc(family, func(p platform.ProcessInfo) bool {
		return p.Parent == family[loop].PID && p.Name != "sleep"
	}) {
		return errors.New("its terminal is up, but its agent keeps ending; attach to see why")
	}
	return nil
}
