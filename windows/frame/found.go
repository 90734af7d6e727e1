package frame

import (
	"context"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/turns"
)

// A search through all that was said waits for a few letters, and for a pause in the typing.
const (
	shortestQuery = 3
	typingPause   = 200 * time.Millisecond
)

func worthSearching(query string) bool {
	// One character of Chinese is a word.
	return len(strings.TrimSpace(query)) >= shortestQuery
}

// searchSaid finds builders past and present, and runs, off Fyne's goroutine. found is not called once the context has ended.
func (f *Frame) searchSaid(ctx context.Context, query string, found func([]hit)) {
	others := f.Snapshot.Machines
	go func() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(typingPause):
		}
		result, _, err := timeline.SearchAll(ctx, f.Machine, others, timeline.SearchRequest{Text: query}) // the rail shows a dark machine
		f.ToUI(func() {
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				f.Bar.Fail(err)
			}
			found(f.matchHits(result.Matches, query))
		})
	}()
}

func (f *Frame) matchHits(matches []timeline.Match, query string) (hits []hit) {
	for _, match := range matches {
		age, _ := builder.Ago(match.At, time.Now())
		one := hit{
			mark: look.Search, label: builder.OneLine(match.ID), detail: builder.OneLine(match.Snippet),
			place: match.StateWords() + " · " + age, do: func() { turns.Open(f.Desk, match, strings.TrimSpace(query)) },
		}
		switch {
		case match.Kind == timeline.OfRun && match.Machine == "":
			one.mark = look.History
			one.label = builder.Shorten(builder.OneLine(match.Title), 30)
			one.do = func() { f.Display(role.ShowingRun(match.ID)) }
		case match.Kind == timeline.OfRun:
			continue // the history has only this machine's
		case match.In == "title" && match.Key == "":
			continue // it is among the first hits
		}
		hits = append(hits, one)
	}
	return hits
}
