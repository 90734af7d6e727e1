package platform

import (
	"context"
	"log/slog"
)

// Scope is a group of processes that systemd keeps apart from the terminal or the tray that started them.
type Scope struct {
	// Kind is one of a few fixed words, such as "builder". It is all that the system's journal learns of the scope.
	Kind string
	// ResultFile, if set, makes the scope end as a whole when any of it runs out of memory. The file
	// then gets what RanOutOfMemory reads, and WakeFile is touched.
	ResultFile, WakeFile string
}

// RanOutOfMemory reports whether the content of a scope's ResultFile says that the kernel or systemd-oomd ended it.
func RanOutOfMemory(result string) bool { return result == "oom-kill\n" }

// EnterWithFamily is Enter for a process and those that it has started.
func (s Scope) EnterWithFamily(ctx context.Context, root Process) error {
	if !HasScopes() {
		return nil
	}
	table, err := Processes()
	if err != nil {
		return err
	}
	var pids []int
	for _, member := range Family(table, root) {
		pids = append(pids, member.PID)
	}
	return s.Enter(ctx, pids...)
}

// Keep is Enter for a process that must outlive its starter, and is better off without a scope than not run.
// It logs a refusal, and fails only if ctx ends.
func (s Scope) Keep(ctx context.Context, pid int) error {
	if !ScopesOutlastLogin() {
		return nil
	}
	if err := s.Enter(ctx, pid); err != nil && ctx.Err() == nil {
		slog.Warn("a process may end with the one that started it", "kind", s.Kind, "error", err)
	}
	return ctx.Err()
}
