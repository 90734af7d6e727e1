package live

import (
	"cmp"
	"slices"

	"github.com/muster-app/muster/app/builder"
)

// reconcile settles what no one source can see: two builders with one id, and
// a stopped builder whose conversation is open elsewhere, or is another's to resume.
func reconcile(builders []builder.Builder) []builder.Builder {
	taken := map[builder.Ref]bool{}
	openIn := map[string]string{}
	for i, b := range builders {
		if taken[b.Ref()] {
			builders[i].ID += "@" + b.Source
		}
		taken[builders[i].Ref()] = true
		if id := b.OpenConversation(); id != "" {
			openIn[id] = builders[i].ID
		}
	}
	dueIn := map[string]string{}
	for i, b := range builders {
		switch id := b.ConversationID; {
		case id == "" || b.Status != builder.Stopped || b.Ending != "" || b.MustChoose:
		case openIn[id] != "":
			builders[i].Status, builders[i].Problem = builder.Unknown, "its conversation is open in "+openIn[id]+"; quit that one first"
		case dueIn[id] != "":
			builders[i].Status, builders[i].Problem = builder.Unknown, "its conversation is also that of "+dueIn[id]+
				"; recover that one, and clean this one up"
		case len(b.Conversations) == 0 && !b.WorktreeMissing && b.Unsupported == "":
			dueIn[id] = b.ID
		}
	}
	return builders
}

// byWorkspace orders builders as their workspaces are listed; the unlisted follow.
func byWorkspace(builders []builder.Builder, listed []string) []builder.Builder {
	rank := map[string]int{}
	for i, path := range listed {
		rank[path] = i - len(listed)
	}
	// A Builder is large to move.
	order := make([]*builder.Builder, len(builders))
	for i := range builders {
		order[i] = &builders[i]
	}
	compare := func(a, b *builder.Builder) int {
		return cmp.Or(cmp.Compare(rank[a.Workspace], rank[b.Workspace]), cmp.Compare(a.Workspace, b.Workspace))
	}
	if slices.IsSortedFunc(order, compare) {
		return builders
	}
	slices.SortStableFunc(order, compare)
	sorted := make([]builder.Builder, len(order))
	for i, b := range order {
		sorted[i] = *b
	}
	return sorted
}
