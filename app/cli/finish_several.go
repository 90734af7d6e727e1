package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/muster-app/muster/app/feature/review/finish"
)

// finishSeveral finishes some builders with the choices of one.
func (inv *invocation) finishSeveral(ctx context.Context, ids []string, each finish.Request) error {
	if each.Message+each.Into+each.Branch+each.Commit != "" || each.DropRest {
		return usage("--message, --into, --branch, --commit and --drop-rest are for one builder; finish that one by itself")
	}
	request := finish.SeveralRequest{Method: each.Method, Keep: each.Keep, NoVerify: each.NoVerify, NoCheck: each.NoCheck}
	for _, id := range ids {
		ref, _, err := inv.findBuilder(ctx, id)
		if err != nil {
			return err
		}
		request.Builders = append(request.Builders, ref)
	}
	inv.offerTrustOfCheck(ctx, request.Builders[0], each)
	result, err := finish.Several.Do(ctx, inv.target, request)
	if err != nil {
		return err
	}
	err = answer(inv, result, func(out io.Writer) {
		for _, done := range result.Finished {
			inv.warn(done.Warnings...)
			fmt.Fprintln(out, done.Summary())
		}
	})
	if result.Stopped != "" {
		return errors.New(result.Trouble())
	}
	return err
}
