package codev

import (
	"context"

	"github.com/hinshun/vt10x"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// The log does not say how large the terminal was. A larger one shows the same lines.
const (
	peekColumns, peekRows = 240, 70
	peekBytes             = 256 << 10
)

// Peek implements source.Source. It plays the end of the terminal's log, so it needs no Tower.
func (s *Source) Peek(ctx context.Context, b builder.Builder) (string, error) {
	f := s.farm(ctx)
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return "", err
	}
	output, _, _ := agent.ReadFrom(f.terminalLog(m.terminal), 0, peekBytes)
	if output == "" {
		return "", source.ErrNoScreen
	}
	return play(output), nil
}

func play(output string) (screen string) {
	terminal := vt10x.New(vt10x.WithSize(peekColumns, peekRows))
	defer func() {
		_ = recover() // a sequence that the emulator trips over must not end the tray
		screen = terminal.String()
	}()
	_, _ = terminal.Write([]byte(output))
	return ""
}

// MarkRead implements source.Source.
func (s *Source) MarkRead(ctx context.Context, b builder.Builder) error {
	m, err := s.farm(ctx).find(ctx, b.Handle)
	if err != nil {
		return err
	}
	return s.notes.Put(b.Handle, note{Terminal: m.terminal, Read: true})
}
