//go:build headless

// Package windows has no windows in the build for servers.
package windows

import (
	"context"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/role"
)

// Run refuses.
func Run(context.Context, config.Paths, string) error { return role.ErrNoDisplay }
