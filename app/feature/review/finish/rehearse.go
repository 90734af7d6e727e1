package finish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/tool/git"
)

// step is one builder's landing, as it has been tried in memory.
type step struct {
	builder  builder.Builder
	pair     git.Pair
	standing builder.Standing
	// outcome is its base after it and the steps before it. conflict is set instead where it does not merge.
	outcome  git.Outcome
	conflict error
	// checked is true where a check has passed that depends on this outcome.
	checked bool
}

// stepOf refuses a builder that cannot be finished as it stands.
func stepOf(ctx context.Context, b builder.Builder, request Request) (step, error) {
	if err := checkCommitted(ctx, b); err != nil {
		return step{}, err
	}
	pair, err := git.Choice{Branch: request.Branch, Into: request.Into}.PairOf(ctx, b)
	if err != nil {
		return step{}, err
	}
	standing, err := pair.Standing(ctx)
	if err != nil {
		return step{}, err
	}
	if err := checkAsked(pair, standing, request); err != nil {
		return step{}, err
	}
	standing.Merged = standing.Merged || b.Pull.Landed(pair.Tip) && request.Into == "" ||
		len(standing.Left) > 0 && standing.Ahead > 0 && pair.BaseHasWork(ctx)
	if standing.Ahead == 0 && !standing.Merged {
		return step{}, errNoCommits
	}
	return step{builder: b, pair: pair, standing: standing}, nil
}

// line names a branch.
type line struct{ repository, branch string }

func (s step) base() line { return line{s.pair.Repository, s.pair.Base} }

func (s step) own() line { return line{s.pair.Repository, s.pair.Branch} }

// rehearsal has where the branches would stand after the steps so far.
type rehearsal struct {
	tips   map[line]string
	squash bool
}

func (r rehearsal) try(ctx context.Context, s step) (git.Outcome, error) {
	if s.standing.Merged {
		return git.Outcome{}, nil
	}
	return s.pair.Rehearse(ctx, r.tips[s.base()], r.tips[s.own()], r.squash)
}

// order returns the steps with their outcomes: first all that merge, and then those that conflict.
// One that is based on another's branch comes before that one, and otherwise they keep their order as far as that merges.
func order(ctx context.Context, waiting []step, squash bool) (ordered []step, err error) {
	r := rehearsal{tips: map[line]string{}, squash: squash}
	for _, s := range waiting {
		r.tips[s.base()] = s.pair.BaseTip
		r.tips[s.own()] = s.pair.Tip
	}
	for moved := true; moved; {
		moved = false
		for i := 0; i < len(waiting); i++ {
			s := &waiting[i]
			if on := slices.IndexFunc(waiting, func(other step) bool { return other.base() == s.own() }); on >= 0 {
				s.conflict = fmt.Errorf("%s was not finished, since %s has to land on it first", s.builder.ID, waiting[on].builder.ID)
				continue
			}
			s.outcome, err = r.try(ctx, *s)
			if _, conflicts := errors.AsType[*git.ConflictError](err); conflicts {
				s.conflict = fmt.Errorf("%s was not finished: %w", s.builder.ID, err)
				continue
			}
			if err != nil {
				return nil, err
			}
			s.conflict = nil
			r.tips[s.base()] = cmp.Or(s.outcome.Commit, r.tips[s.base()])
			ordered = append(ordered, *s)
			waiting = slices.Delete(waiting, i, i+1)
			moved = true
			i--
		}
	}
	return append(ordered, waiting...), nil
}

// check runs each workspace's check on what each base would come to. A branch that lands itself afterwards needs none.
func check(ctx context.Context, host *action.Host, steps []step) error {
	type subject struct {
		line
		workspace string
	}
	lands := func(s step) bool { return s.conflict == nil && s.outcome.Commit != "" }
	final := map[line]string{}
	var subjects []subject
	for _, s := range steps {
		if lands(s) {
			final[s.base()] = s.outcome.Commit
			delete(final, s.own())
			subjects = append(subjects, subject{s.base(), s.builder.Workspace})
		}
	}
	for i, one := range subjects {
		settings, err := project.Load(one.workspace)
		if err != nil {
			return err
		}
		if len(settings.Check) == 0 || final[one.line] == "" || slices.Contains(subjects[:i], one) {
			continue
		}
		if err := settings.RunCheck(ctx, host, one.repository, final[one.line]); err != nil {
			return err
		}
		for j := range steps {
			steps[j].checked = steps[j].checked || steps[j].pair.Repository == one.repository
		}
	}
	return nil
}

// rehearseOne returns the step of a finish whose workspace has a check, once that has passed. Otherwise it is nil.
func rehearseOne(ctx context.Context, host *action.Host, b builder.Builder, request Request) (*step, error) {
	if request.NoCheck || request.Method == PullRequest {
		return nil, nil
	}
	settings, err := project.Load(b.Workspace)
	if err != nil || len(settings.Check) == 0 {
		return nil, err
	}
	one, err := stepOf(ctx, b, request)
	if err != nil || one.standing.Merged {
		return nil, err
	}
	if one.outcome, err = one.pair.Rehearse(ctx, one.pair.BaseTip, one.pair.Tip, request.Method == Squash); err != nil {
		return nil, err
	}
	one.checked = true
	return &one, settings.RunCheck(ctx, host, one.pair.Repository, one.outcome.Commit)
}
