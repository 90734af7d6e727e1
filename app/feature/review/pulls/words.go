package pulls

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/gh"
)

// pullOf puts a pull request into Muster's words.
func pullOf(found gh.PullRequest, now time.Time) builder.Pull {
	pull := builder.Pull{Branch: found.HeadRefName, PullRequest: builder.PullRequest{
		Number: found.Number, URL: found.URL, State: strings.ToLower(found.State), AsOf: now,
		Checks: checksOf(found.Checks()), Review: reviewOf(found),
	}}
	if found.IsDraft && pull.State == builder.PullOpen {
		pull.State = builder.PullDraft
	}
	for _, node := range found.History.Nodes {
		pull.Commits = append(pull.Commits, node.Commit.Oid)
	}
	tell := func(kind builder.AttentionKind, name, text string) {
		pull.News = append(pull.News,
			builder.PullNews{Kind: kind, Name: name, Text: builder.Shorten(builder.OneLine(text), 300), Since: now})
	}
	if pull.State == builder.PullMerged {
		tell(builder.WasMerged, pull.Name(), pull.Name()+" is merged. The builder can be cleaned up.")
	}
	if !pull.IsOpen() {
		return pull
	}
	if pull.Checks == builder.ChecksFailing {
		name := found.HeadRefOid
		for _, check := range found.Checks().Failed() {
			pull.Failed = append(pull.Failed, builder.OneLine(check.Name+check.Context))
			name += fmt.Sprint(" ", check.DatabaseID, check.Context)
		}
		tell(builder.FailedChecks, config.ShortHash(name),
			strings.TrimSuffix(pull.Name()+" fails its checks: "+builder.FewOf(pull.Failed), ": "))
	}
	if objections := found.Objections(); len(objections) > 0 {
		name := ""
		for _, review := range objections {
			name += review.ID
		}
		last := objections[len(objections)-1]
		text := fmt.Sprintf("@%s asks for changes to %s: %s", last.Author.Login, pull.Name(), last.Body)
		tell(builder.WantsChanges, config.ShortHash(name), strings.TrimSuffix(text, ": "))
	}
	return pull
}

func checksOf(checks gh.Checks) string {
	switch checks.State {
	case "SUCCESS":
		return builder.ChecksPassing
	case "FAILURE", "ERROR":
		return builder.ChecksFailing
	case "":
		return builder.NoChecks
	}
	return builder.ChecksPending
}

// reviewOf reads the reviews too, since the forge gives no decision where none is required.
func reviewOf(found gh.PullRequest) string {
	approves := func(review gh.Review) bool { return review.State == "APPROVED" }
	switch {
	case found.ReviewDecision == "CHANGES_REQUESTED", len(found.Objections()) > 0:
		return builder.ChangesRequested
	case found.ReviewDecision == "REVIEW_REQUIRED":
		return builder.ReviewRequired
	case found.ReviewDecision == "APPROVED", slices.ContainsFunc(found.Reviews.Nodes, approves):
		return builder.ReviewApproved
	}
	return builder.NoReviewer
}
