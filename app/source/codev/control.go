package codev

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// Stop implements source.Source. Codev keeps no record of a stop, so Muster does.
func (s *Source) Stop(ctx context.Context, b builder.Builder) error {
	f := s.farm(ctx)
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return err
	}
	living, err := m.living()
	if err != nil {
		return err
	}
	if err := s.notes.Put(b.Handle, note{Terminal: m.terminal, Stopped: true}); err != nil {
		return err
	}
	for _, t := range living {
		_, err := f.askTower(ctx, http.MethodDelete, "/api/terminals/"+url.PathEscape(t.id), nil)
		if errors.Is(err, errTowerDown) {
			// Terminals outlive Tower, and a stop must not start it.
			err = platform.EndFamily(ctx, t.process)
		}
		// After a cancel the note stays: the terminal may yet end.
		if err != nil && ctx.Err() == nil {
			return errors.Join(err, s.notes.Delete(b.Handle))
		}
		waiting, over := slow.Wait(ctx, "Codev's Tower to end its terminal")
		err = t.process.WaitExit(waiting)
		over()
		if err != nil {
			return errors.New("the builder's terminal is still there, though Tower was asked to end it")
		}
	}
	_ = s.Keep(ctx, b) // a full disk must not keep it from being stopped
	return nil
}

// Send implements source.Source. Tower holds a message until the agent's prompt is clear.
func (s *Source) Send(ctx context.Context, b builder.Builder, message source.Message) (held string, err error) {
	f := s.farm(ctx)
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return "", err
	}
	to := m.id
	if m.kind == architectKind {
		to = "architect:" + m.id
	}
	reply, err := f.askTower(ctx, http.MethodPost, "/api/send",
		map[string]string{"to": to, "message": message.Text, "workspace": m.workspace})
	if err != nil || reply.Delivered {
		return "", err
	}
	return "Codev says: " + cmp.Or(reply.Reason, "held"), nil
}

// Attach implements source.Source. It is asked only for a live builder: for a
// dead one, afx would take the first socket that it finds.
func (s *Source) Attach(ctx context.Context, b builder.Builder, _ string) (source.Command, error) {
	f := s.farm(ctx)
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return source.Command{}, err
	}
	if living, err := m.living(); len(living) == 0 || living[0].socket == "" {
		return source.Command{}, cmp.Or(err, errors.New("its terminal has no socket to attach to; use Codev's dashboard"))
	}
	tool, err := f.findAfx(ctx, m.workspace)
	if err != nil {
		return source.Command{}, err
	}
	attach := platform.InFolder(m.workspace, tool.program, "attach", "-p", m.id)
	return source.Command{
		Argv: append([]string{"/usr/bin/env", "PATH=" + tool.env["PATH"], farmVariable + "=" + string(f)}, attach...),
	}, nil
}
