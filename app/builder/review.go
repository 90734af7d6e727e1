package builder

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// PortCount is how many ports a builder has, from its Port on.
const PortCount = 10

// Address is where a browser on a builder's machine finds what listens on a port.
func Address(port int) string { return "http://localhost:" + strconv.Itoa(port) }

// Conflict names the files in which a builder's work would conflict with something else.
type Conflict struct {
	// With is another builder's id, or the base branch.
	With  string   `json:"with"`
	Files []string `json:"files"`
	// Base is true where With is the base.
	Base bool `json:"base,omitempty"`
}

// PullRequest is a builder's, as the forge last told it.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// State is open, draft, merged or closed.
	State string `json:"state"`
	// Checks is passing, failing, pending or none.
	Checks string `json:"checks"`
	// Review is approved, changes-requested, required or none.
	Review string `json:"review"`
	// Failed names the checks that fail.
	Failed []string `json:"failed,omitempty"`
	// AsOf is when the forge last answered. Stale, if set, is why it has not since.
	AsOf  time.Time `json:"asOf"`
	Stale string    `json:"stale,omitempty"`
}

// What a pull request's fields hold.
const (
	PullOpen   = "open"
	PullDraft  = "draft"
	PullMerged = "merged"

	ChecksPassing = "passing"
	ChecksFailing = "failing"
	ChecksPending = "pending"
	NoChecks      = "none"

	ReviewApproved   = "approved"
	ChangesRequested = "changes-requested"
	ReviewRequired   = "required"
	NoReviewer       = "none"
)

// IsOpen reports whether there is a pull request that may still change.
func (p *PullRequest) IsOpen() bool { return p != nil && (p.State == PullOpen || p.State == PullDraft) }

// Name is such as "#41".
func (p PullRequest) Name() string { return "#" + strconv.Itoa(p.Number) }

// Words are such as "#41 checks pass, approved".
func (p PullRequest) Words() string {
	var words []string
	if p.State != PullOpen {
		words = append(words, p.State)
	}
	if p.IsOpen() {
		words = append(words,
			map[string]string{ChecksPassing: "checks pass", ChecksFailing: "checks fail", ChecksPending: "checks running"}[p.Checks],
			map[string]string{ReviewApproved: "approved", ChangesRequested: "changes requested", ReviewRequired: "needs review"}[p.Review])
	}
	if p.Stale != "" && p.IsOpen() {
		age, _ := Ago(p.AsOf, time.Now())
		words = append(words, "as of "+age)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	return strings.TrimSpace(p.Name() + " " + strings.Join(words, ", "))
}

// Pull is a pull request with what only Muster itself needs of it.
type Pull struct {
	PullRequest
	// Branch is its head's name on the remote, and Commits are the latest that it has.
	Branch  string   `json:"branch"`
	Commits []string `json:"commits,omitempty"`
	// News is what the user has yet to deal with, the most urgent first.
	News []PullNews `json:"news,omitempty"`
}

// PullNews is a failed check, a request for changes or a merge.
type PullNews struct {
	Kind AttentionKind `json:"kind"`
	// Name differs for each failure and each review.
	Name  string    `json:"name"`
	Text  string    `json:"text"`
	Since time.Time `json:"since"`
}

// IsOpen reports whether there is a pull request that may still change.
func (p *Pull) IsOpen() bool { return p != nil && p.PullRequest.IsOpen() }

// Landed reports whether there is a pull request, and it was merged with a commit.
func (p *Pull) Landed(commit string) bool {
	return p != nil && p.State == PullMerged && slices.Contains(p.Commits, commit)
}

// BaseConflict returns the files in which the builder's work would conflict with its base.
func (d *Detail) BaseConflict() []string {
	if d == nil || len(d.Conflicts) == 0 || !d.Conflicts[0].Base {
		return nil
	}
	return d.Conflicts[0].Files
}

// Words is such as "conflicts with main in a.go, b.go".
func (c Conflict) Words() string { return "conflicts with " + c.With + " in " + FewOf(c.Files) }

// ConflictWords words the first few conflicts.
func (d *Detail) ConflictWords() (words []string) {
	const few = 3
	for _, conflict := range d.Conflicts[:min(few, len(d.Conflicts))] {
		words = append(words, conflict.Words())
	}
	if more := len(d.Conflicts) - few; more > 0 {
		words = append(words, "conflicts with "+strconv.Itoa(more)+" more")
	}
	return words
}

// words are the detail's for a row, the most telling first.
func (d *Detail) words() []string {
	if d == nil {
		return nil
	}
	words := d.ConflictWords()
	if d.PullRequest != nil {
		words = append(words, d.PullRequest.Words())
	}
	if d.Uncommitted > 0 {
		words = append(words, strconv.Itoa(d.Uncommitted)+" uncommitted")
	}
	return words
}
