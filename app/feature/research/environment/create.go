package environment

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/tool/git"
)

// Request asks for a new environment, or a new research project.
type Request struct {
	// Path is its folder, which may exist. Name defaults to the folder's, and Slug is made from Name.
	Path    string `json:"path"`
	Name    string `json:"name,omitempty"`
	Slug    string `json:"slug,omitempty"`
	Project bool   `json:"project,omitempty"`
}

// Slug makes a slug from a name. It is empty if the name has no Latin letter or digit.
func Slug(name string) string {
	return strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(name), "-"), "-")
}

// Create makes an environment or a project with its folders and a first commit, and adds it to the workspaces. It overwrites nothing.
var Create = action.Action[Request, Changed]{
	Name:        "create-environment",
	Description: "Makes a research environment, with its folders and a first commit.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request Request) (result Changed, err error) {
		if !filepath.IsAbs(request.Path) {
			return result, fmt.Errorf("the path %q is not absolute; give the whole path", request.Path)
		}
		request.Path = filepath.Clean(request.Path)
		request.Name = cmp.Or(strings.TrimSpace(request.Name), filepath.Base(request.Path))
		request.Slug = cmp.Or(request.Slug, Slug(request.Name))
		exists, err := request.check(ctx)
		result.Slug = request.Slug
		if exists {
			result.Slug = ""
			result.Warnings = []string{"it has its manifest already, so nothing was made"}
		} else if err == nil {
			result.Warnings, err = request.make(ctx)
		}
		if err == nil {
			result.Path, err = locate.Canonical(request.Path)
		}
		if err != nil {
			return Changed{}, err
		}
		return result, host.Store.AddWorkspace(ctx, result.Path)
	},
}

// check reports whether it exists already, or why it cannot be made.
func (r Request) check(ctx context.Context) (exists bool, err error) {
	_, asEnvironment := RealDisk(ctx).environmentAt(r.Path)
	_, _, asProject := decode[projectManifest](RealDisk(ctx), filepath.Join(r.Path, ProjectFile))
	own := asEnvironment
	other := asProject
	if r.Project {
		own = asProject
		other = asEnvironment
	}
	switch {
	case !absent(own):
		return own == nil, own
	case !absent(other):
		return false, fmt.Errorf("%s has the other kind of manifest; choose another folder", r.Path)
	case r.Slug == "":
		return false, fmt.Errorf("no slug can be made from %q; give it a slug of a-z, 0-9 and -", r.Name)
	}
	for dir := r.Path; !r.Project && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if safefile.Exists(filepath.Join(dir, EnvironmentFile)) || safefile.Exists(filepath.Join(dir, ProjectFile)) {
			return false, fmt.Errorf("%s is an environment or a project, and no environment can be inside one; choose another folder", dir)
		}
	}
	return false, nil
}

const (
	environmentFolders = "insights methods context literature lib templates config"
	projectFolders     = `scripts/testbed scripts/analysis data/raw data/processed data/plots paper/figures ` +
		`paper/supplementary ledger/hypotheses
		ledger/observations ledger/literature ledger/campaigns reports/weekly reports/presentations reports/milestones config skills`
)

func (r Request) files() (folders string, files [][2]string) {
	head := fmt.Sprintf("schema_version = 1\nname = %s\nslug = %s\n", quote(r.Name), quote(r.Slug))
	created := "created = " + quote(time.Now().UTC().Format(time.DateOnly)) + "\n"
	if !r.Project {
		return environmentFolders, [][2]string{{EnvironmentFile, head + created}}
	}
	// The manifest is last, so that an attempt that was cut off can be made again.
	return projectFolders, [][2]string{
		{"README.md", "# " + builder.OneLine(r.Name) + "\n"},
		{".gitignore", "__pycache__/\n.DS_Store\n"},
		{"scripts/README.md", "# Scripts\n\n`testbed` runs the experiments, and `analysis` turns their data into results.\n"},
		{"paper/outline.md", "# Outline\n"},
		{
			"paper/main.tex",
			"\\documentclass{article}\n\\begin{document}\n\\bibliographystyle{plain}\n\\bibliography{references}\n\\end{document}\n",
		},
		{"paper/references.bib", ""},
		{"paper/latexmkrc", "$pdf_mode = 1;\n"},
		{"paper/.gitignore", "*.aux\n*.bbl\n*.blg\n*.fdb_latexmk\n*.fls\n*.log\n"},
		{"config/system.toml", "# The system under study.\n"},
		{"config/lab.toml", "# The lab and its instruments.\n"},
		{"reports/weekly/template.md", "# Week of\n\n## Done\n\n## Next\n"},
		{ProjectFile, head + "question = \"TODO\"\nstatus = \"proposing\"\n" + created},
	}
}

func (r Request) make(ctx context.Context) (warnings []string, err error) {
	folders, files := r.files()
	for folder := range strings.FieldsSeq(folders) {
		if err := os.MkdirAll(filepath.Join(r.Path, folder), 0o777); err != nil {
			return nil, safefile.Explain(err)
		}
	}
	for _, file := range files {
		if err := safefile.Create(filepath.Join(r.Path, file[0]), []byte(file[1])); err != nil && !os.IsExist(err) {
			return nil, safefile.Explain(err)
		}
	}
	if !safefile.Exists(filepath.Join(r.Path, ".git")) {
		if err := git.Begin(ctx, r.Path, "Begin "+builder.OneLine(r.Name)); err != nil {
			warnings = append(warnings, "it has no first commit: "+err.Error())
		}
	}
	if !r.Project {
		if err := register(RealDisk(ctx), r.Slug, r.Path); err != nil {
			warnings = append(warnings, "it is not in the registry: "+err.Error())
		}
	}
	return warnings, nil
}

// register puts an entry before the registry's others, where it wins and nothing needs to be rewritten.
func register(disk Disk, slug, dir string) error {
	file := disk.registryFile()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return config.Rewrite(file, func(text string) (string, error) {
		if err := config.DecodeTOML(file, text, &registry{}); err != nil {
			return "", err
		}
		entry := fmt.Sprintf("[[environments]]\nslug = %s\npath = %s\n", quote(slug), quote(dir))
		if first := regexp.MustCompile(`(?m)^[ \t]*\[\[`).FindStringIndex(text); first != nil {
			text = text[:first[0]] + entry + "\n" + text[first[0]:]
		} else {
			text = strings.TrimLeft(text+"\n"+entry, "\n")
		}
		return text, config.DecodeTOML(file, text, &registry{})
	})
}

// List discovers what the workspaces hold.
var List = action.Action[action.None, Catalog]{
	Name:        "list-environments",
	Description: "Lists the research environments, with their projects.",
	Run: func(ctx context.Context, _ *action.Host, snapshot builder.Snapshot, _ action.None) (Catalog, error) {
		return Discover(snapshot.Workspaces, RealDisk(ctx)), nil
	},
}
