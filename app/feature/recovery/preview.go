package recovery

import (
	"math"

	"github.com/muster-app/muster/app/builder"
)

// Preview is an offer as scripts read it.
type Preview struct {
	Recoverable []Recoverable `json:"recoverable"`
	Skipped     []Skipped     `json:"skipped"`
	// Problems name what could not be read at all, and may hide builders.
	Problems []builder.Problem `json:"problems,omitempty"`
}

// Recoverable is a builder that is offered.
type Recoverable struct {
	builder.Ref
	// Machine is there for this machine too, unlike the Ref's.
	Machine      string  `json:"machine"`
	Source       string  `json:"source"`
	IssueID      string  `json:"issueId,omitempty"`
	IssueTitle   string  `json:"issueTitle,omitempty"`
	Protocol     string  `json:"protocol"`
	WorktreePath string  `json:"worktreePath"`
	AgeDays      float64 `json:"ageDays"`
	Title        string  `json:"title,omitempty"`
	MidTurn      bool    `json:"midTurn,omitempty"`
	NeedsFresh   bool    `json:"needsFresh,omitempty"`
	Notice       string  `json:"notice,omitempty"`
	LastError    string  `json:"lastError,omitempty"`

	Conversations []builder.Conversation `json:"conversations,omitempty"`
	MustChoose    bool                   `json:"mustChoose,omitempty"`
}

// Skipped is a builder that is not.
type Skipped struct {
	builder.Ref
	Machine string `json:"machine"`
	Reason  Reason `json:"reason"`
	Detail  string `json:"detail"`
}

// Preview returns the offer as scripts read it.
func (o Offer) Preview() Preview {
	preview := Preview{Recoverable: []Recoverable{}, Skipped: []Skipped{}, Problems: o.Problems}
	for _, verdict := range o.Recoverable {
		b := verdict.Builder
		preview.Recoverable = append(preview.Recoverable, Recoverable{
			Ref: b.Ref(), Machine: b.Machine, Source: b.Source, IssueID: b.IssueID, IssueTitle: b.IssueTitle, Protocol: b.Protocol,
			WorktreePath: b.WorktreePath, AgeDays: math.Round(verdict.AgeDays*1e4) / 1e4,
			Title: b.Title, MidTurn: b.MidTurn, NeedsFresh: b.NeedsFresh, Notice: b.StopNote(), LastError: b.LastError,
			Conversations: b.Conversations, MustChoose: b.MustChoose,
		})
	}
	for _, verdict := range o.Skipped {
		preview.Skipped = append(preview.Skipped,
			Skipped{Ref: verdict.Builder.Ref(), Machine: verdict.Builder.Machine, Reason: verdict.Reason, Detail: verdict.Detail})
	}
	return preview
}
