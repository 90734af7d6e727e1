package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/store/search"
	"github.com/muster-app/muster/platform/slow"
)

const mostMatches = 100

// SearchRequest asks where some words were said, or where a file was changed.
type SearchRequest struct {
	// Text is any text. All its words must be in one message, title or file's name, and its last may be the beginning of one.
	Text string `json:"text,omitempty"`
	// File is a path, or a part of one, in place of a text.
	File string `json:"file,omitempty"`
	// Workspace, if set, is the only one to look in.
	Workspace string `json:"workspace,omitempty"`
	// Rebuild makes the index anew first.
	Rebuild bool `json:"rebuild,omitempty"`
}

// Match is one place that a search has found.
type Match struct {
	Choice
	// State is a builder's status, how one that is over has ended, or a run's status.
	State   string    `json:"state"`
	Snippet string    `json:"snippet"`
	At      time.Time `json:"at"`
	// Kind is builder or run, and In is title, words or file.
	Kind  string `json:"kind"`
	In    string `json:"in"`
	Title string `json:"title,omitempty"`
}

// The kinds of match.
const (
	OfBuilder = "builder"
	OfRun     = "run"
)

// Matches are the newest, at most three of each builder's conversation.
type Matches struct {
	Matches []Match `json:"matches"`
}

// Search finds builders past and present, and runs.
var Search = action.Action[SearchRequest, Matches]{
	Name:        "search",
	Description: "Finds builders past and present, and runs, by what was said, by their titles and by the files that they changed.",
	Check: func(_ builder.Snapshot, request SearchRequest) error {
		if strings.TrimSpace(request.Text+request.File) == "" && !request.Rebuild {
			return errors.New("there is nothing to search for; give some words, or --file PATH")
		}
		return nil
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SearchRequest) (Matches, error) {
		all, err := subjects(ctx, host, snapshot)
		if err != nil {
			return Matches{}, err
		}
		found, err := request.find(ctx, host, all)
		if safefile.DatabaseDamaged(err) {
			request.Rebuild = true
			found, err = request.find(ctx, host, all)
		}
		if err != nil {
			return Matches{}, fmt.Errorf("the search failed: %w", err)
		}
		matches := slices.Concat(request.builderMatches(all, found), request.runMatches(host))
		matches = slices.DeleteFunc(matches, func(m Match) bool { return request.Workspace != "" && m.Workspace != request.Workspace })
		return Matches{Matches: Newest(matches)}, nil
	},
}

// Newest returns as many of some matches as a search does, the newest first.
func Newest(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return b.At.Compare(a.At) })
	return append([]Match{}, matches[:min(len(matches), mostMatches)]...)
}

// find brings the index up to date, which is why a turn costs it nothing, and asks it.
func (r SearchRequest) find(ctx context.Context, host *action.Host, all []subject) ([]search.Found, error) {
	if r.Rebuild {
		if err := search.Erase(ctx, host.Paths); err != nil {
			return nil, err
		}
	}
	ctx, over := slow.Wait(ctx, "the index of conversations")
	defer over()
	index, err := search.Open(ctx, host.Paths)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	stamps, err := index.Stamps(ctx)
	for _, one := range all {
		if stamp := one.stamp(host); err == nil && stamp != stamps[one.handle] {
			err = index.Put(ctx, one.handle, stamp, one.texts(host))
		}
		delete(stamps, one.handle)
	}
	for gone := range stamps {
		if err == nil {
			err = index.Drop(ctx, gone)
		}
	}
	if query := strings.TrimSpace(cmp.Or(r.File, r.Text)); err == nil && query != "" {
		return index.Find(ctx, query, r.File != "")
	}
	return nil, err
}

// stamp changes whenever a builder's texts may have.
func (s subject) stamp(host *action.Host) string {
	var stamp strings.Builder
	add := func(info os.FileInfo, err error) {
		if err == nil {
			fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano())
		}
	}
	add(os.Stat(s.book(host).ListFile()))
	copies, _ := os.ReadDir(host.Paths.Conversation(s.copies)) // it may have none
	for _, entry := range copies {
		add(entry.Info())
	}
	return stamp.String()
}

// texts are all that it has said, and the files that each of its turns has changed.
func (s subject) texts(host *action.Host) (texts []search.Text) {
	for _, message := range s.kept(host) {
		texts = append(texts, search.Text{Said: message.Text, At: message.At})
	}
	list, _ := s.book(host).Read() // a damaged one hides no words
	for _, one := range list.Checkpoints {
		for _, file := range one.Files {
			texts = append(texts, search.Text{File: file, At: one.At})
		}
	}
	slices.SortStableFunc(texts, func(a, b search.Text) int { return a.At.Compare(b.At) })
	return texts
}

func (r SearchRequest) builderMatches(all []subject, found []search.Found) (matches []Match) {
	byHandle := map[string]Match{}
	said := map[string]bool{}
	for _, one := range found {
		said[one.Key] = true
	}
	for _, one := range all {
		match := Match{Choice: one.Choice, State: one.state, Title: one.title, Kind: OfBuilder, In: "title", Snippet: one.title, At: one.at}
		byHandle[one.handle] = match
		if r.File == "" && !said[one.handle] && builder.HasWords(r.Text, one.ID, one.title) {
			matches = append(matches, match)
		}
	}
	for _, one := range found {
		match := byHandle[one.Key]
		match.In = "words"
		if one.IsFile {
			match.In = "file"
		}
		match.Snippet = agent.Brief(one.Snippet, 300)
		match.At = one.At
		matches = append(matches, match)
	}
	return matches
}

// runMatches reads the runs themselves. They are few, and what is erased of one must be in no database.
func (r SearchRequest) runMatches(host *action.Host) (matches []Match) {
	for _, found := range runs.Search(host.Paths, r.Text, r.File) {
		matches = append(matches, Match{
			Choice: Choice{Ref: builder.Ref{Workspace: found.Workspace, ID: found.ID}}, State: string(found.Status), Kind: OfRun,
			In: found.In, Title: agent.Brief(found.Goal, 100), Snippet: agent.Brief(found.Snippet, 300), At: found.StartedAt,
		})
	}
	return matches
}

// StateWords says how the builder or the run stands.
func (m Match) StateWords() string {
	if m.Kind == OfRun {
		return "run, " + m.State
	}
	return builder.Fate(m.State).Words()
}

// SearchAll searches this machine and the others. One of those that does not answer is among the faults, and hides no other.
func SearchAll(ctx context.Context, fleet action.Doer, others []builder.Machine, request SearchRequest) (Matches, []string, error) {
	results := make([]Matches, len(others))
	errs := make([]error, len(others))
	var asking sync.WaitGroup
	for i, peer := range others {
		if errs[i] = action.Reachable(peer); errs[i] == nil {
			asking.Go(func() { results[i], errs[i] = Search.On(peer.Name).Do(ctx, fleet, request) })
		}
	}
	all, err := Search.Do(ctx, fleet, request)
	asking.Wait()
	var faults []string
	for i, peer := range others {
		if errs[i] != nil {
			faults = append(faults, peer.Name+" was not searched: "+errs[i].Error())
		}
		for _, match := range results[i].Matches {
			match.Machine = peer.Name
			all.Matches = append(all.Matches, match)
		}
	}
	return Matches{Matches: Newest(all.Matches)}, faults, err
}
