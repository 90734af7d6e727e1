// Package environment finds research environments and the projects that are bound to them, and makes and binds them.
package environment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/locate"
)

// The manifests. A folder with both is an environment.
const (
	EnvironmentFile = "research-environment.toml"
	ProjectFile     = "research-project.toml"
)

// Disk is all that discovery knows of the world.
type Disk struct {
	Home string
	// Read returns a file's text, or an error that is fs.ErrNotExist.
	Read func(path string) (string, error)
	// Canonical gives a folder its one name.
	Canonical func(dir string) string
}

// RealDisk is this machine's.
func RealDisk(ctx context.Context) Disk {
	return Disk{Home: system.Env(ctx).Home(), Read: config.ReadText, Canonical: func(dir string) string {
		path, _ := locate.Canonical(dir)
		return path
	}}
}

func (d Disk) registryFile() string { return filepath.Join(d.Home, ".amico", "environments.toml") }

// locate makes a typed path absolute: ~ is the home, and a relative one starts at base.
func (d Disk) locate(typed, base string) string {
	if typed == "~" || strings.HasPrefix(typed, "~/") {
		typed = filepath.Join(d.Home, typed[1:])
	}
	if !filepath.IsAbs(typed) {
		typed = filepath.Join(base, typed)
	}
	return d.Canonical(typed)
}

// lax is a string that is empty where the file has another type, for keys that discovery does not insist on.
type lax string

func (l *lax) UnmarshalTOML(value any) error {
	text, _ := value.(string)
	*l = lax(text)
	return nil
}

// knownSchema is true once a schema_version has been read that this Muster knows.
type knownSchema bool

func (k *knownSchema) UnmarshalTOML(value any) error {
	number, isNumber := value.(float64)
	if whole, isWhole := value.(int64); isWhole {
		number = float64(whole)
		isNumber = true
	}
	*k = knownSchema(isNumber && number <= 1)
	if !isNumber {
		return errors.New("schema_version must be a number, without quotes")
	} else if !*k {
		return fmt.Errorf("schema_version is %v, and this Muster knows 1", value)
	}
	return nil
}

type environmentManifest struct {
	Schema      knownSchema `toml:"schema_version"`
	Name, Slug  *string
	Description lax
}

type projectManifest struct {
	Name, Status, Question lax
	Environment            struct{ Slug, Path string }
}

// manifestKeys are Amicode's, by file and by table. Muster reads only some of them.
var manifestKeys = map[string]map[string][]string{
	EnvironmentFile: {"": strings.Fields("schema_version name slug description created tags authors domain paths repo")},
	ProjectFile: {
		"":            strings.Fields("schema_version name slug question status created tags authors venue domain_pack links environment"),
		"environment": {"slug", "path"},
	},
}

// slips warns of the mistyped keys in a folder's manifests.
func (d Disk) slips(dir string) (warnings []string) {
	for _, name := range []string{EnvironmentFile, ProjectFile} {
		if text, err := d.Read(filepath.Join(dir, name)); err == nil {
			warnings = append(warnings, config.TOMLSlips(filepath.Join(dir, name), text, manifestKeys[name])...)
		}
	}
	return warnings
}

type registry struct {
	Environments []struct{ Slug, Path lax }
}

func decode[T any](d Disk, path string) (value T, text string, err error) {
	if text, err = d.Read(path); err == nil {
		err = config.DecodeTOML(path, text, &value)
	}
	return value, text, err
}

// environmentAt reads the environment in a folder.
func (d Disk) environmentAt(dir string) (Environment, error) {
	path := filepath.Join(dir, EnvironmentFile)
	manifest, _, err := decode[environmentManifest](d, path)
	if err != nil {
		return Environment{}, err
	}
	for _, key := range []struct {
		example string
		present bool
	}{{"schema_version = 1", bool(manifest.Schema)}, {`name = "…"`, manifest.Name != nil}, {`slug = "…"`, manifest.Slug != nil}} {
		if !key.present {
			return Environment{}, fmt.Errorf("%s, line 1: a key is missing; add %s above the first [table]", path, key.example)
		}
	}
	return Environment{
		Slug: *manifest.Slug, Name: cmp.Or(*manifest.Name, filepath.Base(dir)), Path: dir, Color: Color(*manifest.Slug),
		Description: string(manifest.Description),
	}, nil
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// bindingLine returns the line at which a project's manifest begins its binding.
func bindingLine(text string) int {
	at := regexp.MustCompile(`(?im)^[ \t]*\[?[ \t]*"?environment"?[ \t]*[\].=]`).FindStringIndex(text)
	if at == nil {
		return 1
	}
	return 1 + strings.Count(text[:at[0]], "\n")
}
