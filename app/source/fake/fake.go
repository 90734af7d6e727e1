// Package fake is a source for tests. Its builders are only values, so that the core can be tested with no process.
package fake

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store/keep"
)

// Source implements source.Source, and none of the optional interfaces.
type Source struct {
	// Reported, if set, is called after each report has been made.
	Reported func()
	// ReviveErrors are the causes for which revives fail, by id.
	ReviveErrors map[string]error

	mu       sync.Mutex // guards builders and calls
	builders []builder.Builder
	calls    []string
}

var _ source.Source = (*Source)(nil)

// Name implements source.Source.
func (*Source) Name() string { return "fake" }

// Put adds a builder, or replaces the one with its id.
func (s *Source) Put(b builder.Builder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b.Machine = builder.LocalMachine
	b.Source = s.Name()
	if i := s.index(b.ID); i >= 0 {
		s.builders[i] = b
	} else {
		s.builders = append(s.builders, b)
	}
}

// Calls returns what has been done to the builders, such as "stop a, send b hello".
func (s *Source) Calls() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.calls, ", ")
}

func (s *Source) index(id string) int {
	return slices.IndexFunc(s.builders, func(b builder.Builder) bool { return b.ID == id })
}

// change notes a call, and applies it to its builder.
func (s *Source) change(call, id string, apply func(*builder.Builder)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	apply(&s.builders[s.index(id)])
}

// Report implements source.Source.
func (s *Source) Report(_ context.Context, query source.Query) (report source.Report) {
	s.mu.Lock()
	for _, b := range s.builders {
		if query.Wants(b.Ref()) {
			report.Builders = append(report.Builders, b)
		}
	}
	s.mu.Unlock()
	if s.Reported != nil {
		s.Reported()
	}
	return report
}

// Revive implements source.Source.
func (s *Source) Revive(_ context.Context, b builder.Builder, _ source.ReviveOptions) ([]string, error) {
	err := s.ReviveErrors[b.ID]
	s.change("revive "+b.ID, b.ID, func(b *builder.Builder) {
		if err != nil {
			b.LastError = err.Error()
			return
		}
		b.Status = builder.Idle
		b.Ending = ""
	})
	return nil, err
}

// Stop implements source.Source.
func (s *Source) Stop(_ context.Context, b builder.Builder) error {
	s.change("stop "+b.ID, b.ID, func(b *builder.Builder) {
		b.Status = builder.Stopped
		b.Ending = builder.StoppedByUser
	})
	return nil
}

// Send implements source.Source.
func (s *Source) Send(_ context.Context, b builder.Builder, message source.Message) (string, error) {
	s.change("send "+b.ID+" "+message.Text, b.ID, func(b *builder.Builder) { b.Status = builder.Working })
	return "", nil
}

// Attach implements source.Source.
func (*Source) Attach(_ context.Context, b builder.Builder, _ string) (source.Command, error) {
	return source.Command{Argv: []string{"show", b.ID}}, nil
}

// Peek implements source.Source.
func (*Source) Peek(_ context.Context, b builder.Builder) (string, error) {
	return "\nthe screen of " + b.ID + "   \n\n", nil
}

// MarkRead implements source.Source.
func (s *Source) MarkRead(_ context.Context, b builder.Builder) error {
	s.change("read "+b.ID, b.ID, func(b *builder.Builder) { b.Unread = false })
	return nil
}

// Dismiss implements source.Source.
func (s *Source) Dismiss(_ context.Context, b builder.Builder) error {
	s.change("dismiss "+b.ID, b.ID, func(b *builder.Builder) { b.Signs.Setback = builder.Setback{} })
	return nil
}

// Conversation implements source.Source.
func (*Source) Conversation(context.Context, builder.Builder) (keep.Conversation, error) {
	return keep.Conversation{}, errors.New("a fake builder has no conversation")
}

// Keep implements source.Source.
func (*Source) Keep(context.Context, builder.Builder) error { return nil }

// Cleanup implements source.Source.
func (s *Source) Cleanup(_ context.Context, b builder.Builder, options source.CleanupOptions) (source.Cleanup, error) {
	if !options.DryRun {
		options.AfterStop()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, "cleanup "+b.ID)
		i := s.index(b.ID)
		s.builders = slices.Delete(s.builders, i, i+1)
	}
	return source.Cleanup{Ref: b.Ref(), Left: "a fake builder has no folder"}, nil
}
