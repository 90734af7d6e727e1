//go:build !linux

package appearance

import "context"

// Follow has nothing to add to what the toolkit knows.
func Follow(_ context.Context, show func(Scheme)) { show(Unknown) }
