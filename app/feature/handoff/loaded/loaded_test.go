package loaded

import (
	"maps"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/tool/git"
)

// treeOf names each blob by its content. One that begins with an arrow is a link, and an empty one is absent.
func treeOf(files map[string]string) git.Tree {
	tree := git.Tree{}
	for name, content := range files {
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			tree[name] = git.Version{Mode: "120000", Object: target}
		} else if content != "" {
			tree[name] = git.Version{Mode: "100644", Object: content}
		}
	}
	return tree
}

func readNames(objects []string) (map[string]string, error) {
	contents := map[string]string{}
	for _, object := range objects {
		contents[object] = object
	}
	return contents, nil
}

func TestWhatWouldBeLoaded(t *testing.T) {
	type files = map[string]string
	hook := func(command string) files {
		return files{".claude/settings.json": `{"permissions": {"allow": ["Read(./src/**)"]}, "hooks": {"command": "` + command + `"}}`}
	}
	with := func(base, more files) files {
		maps.Copy(base, more)
		return base
	}
	for name, c := range map[string]struct {
		base, changes files
		loaders       Loaders
		want          string
	}{
		"plain work": {
			base:    hook("echo hi"),
			changes: files{"src/a.js": "2", "package.json": "{}", ".env.example": "A=", "codev/specs/1.md": "x"},
		},
		"by place": {
			changes: files{
				".Claude/x": "1", "web/.opencode/plugin/a.js": "1", "web/AGENTS.md": "1", ".envrc": "1", ".env.local": "1",
				"codev/roles/b.md": "1",
			},
			want: ".Claude/x .env.local .envrc codev/roles/b.md web/.opencode/plugin/a.js web/AGENTS.md",
		},
		"a part of a folder": {
			changes: files{".github/hooks/a.json": "1", ".github/workflows/ci.yml": "1", "hooks/b.json": "1", ".pi/extensions/c.js": "1"},
			want:    ".github/hooks/a.json .pi/extensions/c.js",
		},
		"a link in place of that folder": {changes: files{".github": "->elsewhere"}, want: ".github"},
		"a deletion":                     {base: hook("true"), changes: files{".claude/settings.json": ""}, want: ".claude/settings.json"},
		"a link as folder":               {changes: files{".gemini": "->elsewhere"}, want: ".gemini"},
		"a link's target": {
			base: files{".claude/skills": "->../skills", "skills/a/SKILL.md": "1"}, changes: files{"skills/b/SKILL.md": "1", "b": "1"},
			want: "skills/b/SKILL.md",
		},
		"a hook's script": {
			base: with(hook(`\"$CLAUDE_PROJECT_DIR\"/tools/check.sh`),
				files{"tools/check.sh": ". ./lib.sh", "tools/lib.sh": "1", "tools/other.sh": "1"}),
			changes: files{"tools/lib.sh": "2", "tools/other.sh": "2", "src/a.js": "2"}, want: "tools/lib.sh",
		},
		"a module that shadows": {
			base: with(hook("python3 tools/h.py"), files{"tools/h.py": "import json"}), changes: files{"tools/json.py": "1"},
			want: "tools/json.py",
		},
		"a server": {
			base:    files{".mcp.json": `{"args": ["-m", "tools.server"]}`, "tools/server.py": "1"},
			changes: files{"tools/server.py": "2"}, want: "tools/server.py",
		},
		"the script that npm runs": {
			base:    with(hook("npm run lint"), files{"package.json": `{"scripts": {"prelint": "node a.js", "build": "node b.js"}}`}),
			changes: files{"a.js": "1", "b.js": "1", "eslint.config.mjs": "1"}, want: "a.js eslint.config.mjs",
		},
		"an import of instructions": {
			base:    files{"CLAUDE.md": "See @docs/rules.md, and edit src/a.js."},
			changes: files{"docs/rules.md": "1", "src/a.js": "1"}, want: "docs/rules.md",
		},
		"direnv's path": {base: files{".envrc": "PATH_add bin"}, changes: files{"bin/git": "1"}, want: "bin/git"},
		"git's hooks": {
			changes: files{"hooks/pre-commit": "1", "hooks2": "1"},
			loaders: Loaders{Folder: "hooks"},
			want:    "hooks/pre-commit",
		},
		"the user's own command": {
			changes: files{"Makefile": "1", "down.sh": "1", "up.sh": "1"},
			loaders: Loaders{Commands: []string{"make stop && ./down.sh"}}, want: "Makefile down.sh",
		},
		"a setup": {
			changes: files{"a.go": "1", "README.md": "1", "codev/projects/1/status.yaml": "1"},
			loaders: Loaders{Setup: true},
			want:    "a.go",
		},
		"line endings": {changes: files{".gitattributes": "* text=auto"}},
		"a filter": {
			base:    files{".gitattributes": "k filter=git-crypt"},
			changes: files{".gitattributes": "k text"},
			want:    ".gitattributes",
		},
	} {
		t.Run(name, func(t *testing.T) {
			arriving := with(with(files{}, c.base), c.changes)
			// Whichever of the three states has the change, it counts.
			for at := range 3 {
				comparison := Comparison{Own: []git.Tree{treeOf(c.base)}, Read: readNames}
				comparison.Arriving = []git.Tree{treeOf(c.base), treeOf(c.base), treeOf(c.base)}
				comparison.Arriving[at] = treeOf(arriving)
				got, err := comparison.Loaded(c.loaders)
				if err != nil || strings.Join(got, " ") != c.want {
					t.Fatalf("got %q, %v; want %q", got, err, c.want)
				}
			}
		})
	}
}
