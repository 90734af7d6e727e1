package runs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// runAgent runs the agent's CLI in a folder, with its input closed, and folds its stream into the report.
func (r *runner) runAgent(ctx context.Context, job headless.Job, dir string) error {
	kind, _, err := headless.New(r.Entry.Agent)
	if err != nil {
		return err
	}
	job.Place = agent.Place{Dir: dir, Workspace: r.Entry.Workspace, Env: r.Env}
	job.Goal = r.Goal
	job.Mode = r.Entry.Mode
	words, added := kind.Command(job)
	env := maps.Clone(r.Env)
	maps.Copy(env, added)
	env["PWD"] = dir

	stream, sink := io.Pipe()
	stderr := &head{}
	cmd := exec.CommandContext(ctx, r.Program[0], slices.Concat(r.Program[1:], words)...)
	// A daemon that it leaves behind may hold its output open.
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, env.List(), stderr, 3*time.Second
	platform.CancelWithFamily(cmd)
	wait, err := platform.StartPrinting(cmd, sink)
	if err != nil {
		return err
	}
	child, _ := platform.Inspect(cmd.Process.Pid) // one that has ended already needs no ending
	r.Entry.Child = child.Process

	var exit error
	var helpers sync.WaitGroup
	moved := watch.NewBell()
	reading, done := context.WithCancel(context.WithoutCancel(ctx))
	helpers.Go(func() {
		exit = wait()
		_ = sink.Close()
	})
	helpers.Go(func() {
		for saving := true; saving; saving = moved.Await(reading, progressEvery) {
			_ = r.save(ctx, false) // the last save says if the disk has failed
		}
	})
	headless.EachLine(stream, func(line []byte) {
		r.mu.Lock()
		defer r.mu.Unlock()
		before := r.report.StepCount
		if line == nil {
			r.report.Fail(fmt.Sprintf("A line of its output was longer than %d MiB, and was passed over.", headless.MaxLine>>20))
		}
		kind.Read(line, &r.report)
		if r.report.StepCount != before {
			moved.Ring()
		}
	})
	done()
	helpers.Wait()

	if cmd.ProcessState.Success() {
		exit = nil
	}
	// An exit of 0 proves nothing, but any other outweighs a good word.
	if r.report.Outcome == "" || exit != nil && r.report.Outcome.Status() == builder.RunSucceeded {
		cause := cmp.Or(stderr.firstLine(), "it gave no reason")
		return fmt.Errorf("%s ended without a result (%s): %s", filepath.Base(r.Program[0]), cmd.ProcessState, cause)
	}
	if r.report.Outcome == builder.OutcomeFailed && len(r.report.Errors) == 0 {
		r.report.Fail(cmp.Or(stderr.firstLine(), "It stopped before it had finished."))
	}
	return nil
}

// head keeps the start of what is written to it.
type head struct{ text []byte }

func (h *head) Write(p []byte) (int, error) {
	const most = 8 << 10
	h.text = append(h.text, p[:min(len(p), most-len(h.text))]...)
	return len(p), nil
}

// firstLine returns the first line that names an error, else the first of all.
func (h *head) firstLine() string {
	plain := regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(string(h.text), "")
	lines := strings.FieldsFunc(plain, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	return builder.OneLine(lines[max(0, slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(strings.ToLower(line), "error")
	}))])
}
