package filetree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// Request names a file or a folder by its absolute path. Name is for one that is made in it, or for its new name.
type Request struct {
	Path string `json:"path"`
	Name string `json:"name,omitempty"`
}

func onFile(
	name, description string,
	named bool,
	do func(context.Context, *action.Host, Request) error,
) action.Action[Request, action.None] {
	return action.Action[Request, action.None]{
		Name:        name,
		Description: description,
		Check: func(_ builder.Snapshot, r Request) error {
			// JSON turns a name that is not UTF-8 into another name.
			if !filepath.IsAbs(r.Path) || strings.ContainsRune(r.Path, '\ufffd') {
				return action.Refuse(action.CodeInvalid, "its name is not UTF-8",
					"%q is not an absolute path in UTF-8; use a terminal for this one", r.Path)
			}
			if named && (strings.TrimSpace(r.Name) == "" || r.Name == "." || r.Name == ".." || strings.ContainsAny(r.Name, "/\\\x00")) {
				return fmt.Errorf(`%q cannot be a name; choose one that is not empty, without / or \`, r.Name)
			}
			return nil
		},
		Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, r Request) (action.None, error) {
			err := do(ctx, host, r)
			if os.IsExist(err) {
				err = fmt.Errorf("%s exists already, and stays as it is; choose another name", r.Name)
			}
			return action.None{}, err
		},
	}
}

// The actions. None of them overwrites anything, and Delete moves to the desktop's trash.
var (
	NewFile = onFile(
		"new-file", "Makes an empty file in a folder.",
		true, func(_ context.Context, _ *action.Host, r Request) error {
			return safefile.Create(filepath.Join(r.Path, r.Name), nil)
		})
	NewFolder = onFile(
		"new-folder", "Makes a folder in a folder.",
		true, func(_ context.Context, _ *action.Host, r Request) error {
			return os.Mkdir(filepath.Join(r.Path, r.Name), 0o777)
		})
	Rename = onFile(
		"rename-file", "Renames a file or a folder, and overwrites nothing.",
		true, func(_ context.Context, _ *action.Host, r Request) error {
			return platform.RenameNew(r.Path, filepath.Join(filepath.Dir(r.Path), r.Name))
		})
	Delete = onFile(
		"delete-file", "Moves a file to the desktop's trash.",
		false, func(ctx context.Context, _ *action.Host, r Request) error {
			return platform.MoveToTrash(ctx, r.Path)
		})
	Restore = onFile(
		"restore-file", "Brings a deleted file back from the desktop's trash.",
		false, restore)
	Edit = onDesktop(onFile(
		"edit-file", "Opens a file in the user's editor.",
		false, func(ctx context.Context, host *action.Host, r Request) error {
			conf, _ := host.Config() // with a broken file, the editor is detected
			return platform.OpenEditor(ctx, conf.Editor, conf.Terminal, r.Path)
		}))
	// Reveal opens only folders: opening a file might run it.
	Reveal = onDesktop(onFile(
		"reveal-file", "Opens a file's folder in the file manager.",
		false, func(ctx context.Context, _ *action.Host, r Request) error {
			if info, err := os.Lstat(r.Path); err != nil || !info.IsDir() {
				r.Path = filepath.Dir(r.Path)
			}
			return platform.OpenPath(ctx, r.Path)
		}))
)

func onDesktop(a action.Action[Request, action.None]) action.Action[Request, action.None] {
	a.Desktop = true
	return a
}

func restore(ctx context.Context, _ *action.Host, r Request) error {
	if _, err := os.Lstat(r.Path); !os.IsNotExist(err) {
		return fmt.Errorf("%s is there again, and stays as it is", r.Path)
	}
	return git.RestoreDeleted(ctx, filepath.Dir(r.Path), filepath.Base(r.Path))
}
