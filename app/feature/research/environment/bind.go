package environment

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/locate"
)

// Binding names a project's environment.
type Binding struct {
	Project string `json:"project"`
	Slug    string `json:"slug,omitempty"`
	// Path is for an environment that is neither open nor registered.
	Path string `json:"path,omitempty"`
	// Force replaces a binding to another environment.
	Force bool `json:"force,omitempty"`
}

// Changed is a folder that was made, bound or unbound.
type Changed struct {
	Path     string   `json:"path"`
	Slug     string   `json:"slug,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Bind binds a project to an environment. One that cannot be found is a warning, for it may be cloned later.
var Bind = action.Action[Binding, Changed]{
	Name:        "bind-environment",
	Description: "Binds a project to a research environment.",
	Run: func(ctx context.Context, _ *action.Host, snapshot builder.Snapshot, request Binding) (result Changed, err error) {
		if strings.TrimSpace(request.Slug) == "" {
			return result, fmt.Errorf("the slug is empty; `muster env list` shows the slugs")
		}
		if request.Path != "" {
			if request.Path, err = locate.Canonical(request.Path); err != nil {
				return result, err
			}
		}
		if result, err = rebind(ctx, request); err != nil {
			return result, err
		}
		for _, problem := range Discover(slices.Concat([]string{result.Path}, snapshot.Workspaces), RealDisk(ctx)).Problems {
			if problem.Path == result.Path {
				result.Warnings = append(result.Warnings, problem.Message)
			}
		}
		return result, nil
	},
}

// Unbind takes a project's binding out of its manifest.
var Unbind = action.Action[Binding, Changed]{
	Name:        "unbind-environment",
	Description: "Takes away a project's binding to a research environment.",
	Run: func(ctx context.Context, _ *action.Host, _ builder.Snapshot, request Binding) (Changed, error) {
		return rebind(ctx, Binding{Project: request.Project, Force: true})
	},
}

func rebind(ctx context.Context, request Binding) (Changed, error) {
	dir, err := locate.Canonical(request.Project)
	if err != nil {
		return Changed{}, err
	}
	file := filepath.Join(dir, ProjectFile)
	manifest, _, err := decode[projectManifest](RealDisk(ctx), file)
	switch now := manifest.Environment.Slug; {
	case absent(err):
		err = fmt.Errorf("%s has no %s; name a research project with --path, or make one with `muster env create --project`",
			dir, ProjectFile)
	case err != nil, now != "" && now == request.Slug && request.Path == "":
	case now != "" && now != request.Slug && !request.Force:
		err = fmt.Errorf("%s is bound to %q; unbind it first, or add --force", dir, now)
	default:
		err = config.Rewrite(file, func(text string) (string, error) { return withBinding(file, text, request.Slug, request.Path) })
	}
	return Changed{Path: dir, Slug: request.Slug}, err
}

// withBinding returns a manifest with another binding, or with no slug none. All else stays as it was typed.
func withBinding(file, text, slug, path string) (string, error) {
	edited := text
	for _, key := range []string{"environment", "environment.slug", "environment.path"} {
		edited = config.Set(edited, key, "")
	}
	if slug != "" {
		edited = config.Set(edited, "environment.slug", quote(slug))
	}
	if path != "" {
		edited = config.Set(edited, "environment.path", quote(path))
	}
	if emptyTable := regexp.MustCompile(`(?im)(?:^\n)?^[ \t]*\[[ \t]*environment[ \t]*\][ \t]*(?:\n|\z)`); slug == "" {
		if bare := emptyTable.ReplaceAllString(edited, ""); sameBesidesBinding(text, bare) {
			edited = bare
		}
	}
	var after projectManifest
	if config.DecodeTOML(file, edited, &after) != nil || after.Environment.Slug != slug || !sameBesidesBinding(text, edited) {
		return "", fmt.Errorf(
			"%s, line %d: its binding is written in a way that cannot be changed without loss; make it an [environment] table", file,
			bindingLine(text),
		)
	}
	return edited, nil
}

func sameBesidesBinding(a, b string) bool {
	rest := func(text string) (values map[string]any) {
		_, _ = toml.Decode(text, &values) // what cannot be decoded equals nothing that can
		maps.DeleteFunc(values, func(key string, value any) bool {
			table, isTable := value.(map[string]any)
			if !isTable || !strings.EqualFold(key, "environment") {
				return false
			}
			maps.DeleteFunc(table, func(key string, _ any) bool { return strings.EqualFold(key, "slug") || strings.EqualFold(key, "path") })
			return len(table) == 0
		})
		return values
	}
	return reflect.DeepEqual(rest(a), rest(b))
}

// quote returns a text as a TOML string.
func quote(text string) string {
	line, _ := toml.Marshal(struct{ V string }{text}) // any string can be written
	return strings.TrimSpace(strings.TrimPrefix(string(line), "V = "))
}
