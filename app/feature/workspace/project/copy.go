package project

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// bringFiles copies and links the settings' files into a worktree. It overwrites
// nothing, and neither reads outside the workspace nor writes outside the worktree.
func (s Settings) bringFiles(ctx context.Context, top string) (warnings []string, err error) {
	err = safefile.WithRoots(s.Workspace, top, func(from, to *os.Root) error {
		warnings = s.bringEach(ctx, from, to)
		return ctx.Err()
	})
	return warnings, err
}

func (s Settings) bringEach(ctx context.Context, from, to *os.Root) (warnings []string) {
	for i, given := range slices.Concat(s.Copy, s.Link) {
		pattern := path.Clean(strings.ReplaceAll(given, `\`, "/"))
		matches, err := fs.Glob(from.FS(), pattern)
		if err != nil || !filepath.IsLocal(pattern) {
			warnings = append(warnings,
				fmt.Sprintf("%q was not copied: it is not a pattern within the workspace, such as .env or config/*.local", given))
			continue
		}
		for _, name := range matches {
			if i < len(s.Copy) {
				err = safefile.CopyTree(ctx, from, to, name)
			} else {
				err = safefile.Link(to, filepath.Join(s.Workspace, name), name)
			}
			if err != nil {
				warnings = append(warnings, fmt.Sprintf("%s was not copied: %v", name, safefile.Explain(err)))
			}
		}
	}
	return warnings
}
