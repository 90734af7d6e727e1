package loaded

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/tool/git"
)

const (
	// MaxText is how much of a file is searched for the names of others.
	MaxText = 1 << 20
	// maxFiles bounds the search. Beyond it nothing is known, so every change counts.
	maxFiles = 5000
)

var (
	driver = pattern.Lazy(`\s[-!]?filter\b|\s(diff|merge)=|^\[attr\]`)
	// variable stands before a path for the project's folder, as $CLAUDE_PROJECT_DIR does.
	variable = pattern.Lazy(`\$\w+|\\[nt]`)
	word     = pattern.Lazy(`[\pL\pN_.@+/-]+`)
	// inProse matches what a file of instructions pulls in or runs. The other files that it names are only talked about.
	inProse = pattern.Lazy("(?m)(?:^|\\s)@[\\pL\\pN_./-]+|!`[^`]+`|!\\{[^}]+\\}|^\\s*(?:- )?command:.*")
)

// reach is the files that are loaded, as far as they have been followed.
type reach struct {
	Comparison
	// names are the paths of all trees. The three maps have them in lower case: whole, without their extension, and by their last part.
	names                  []string
	byPath, byStem, byBase map[string][]string

	found  map[string]bool
	unread []string
	// words are all that the loaded files have, and seen the folders and tools that have been gone through.
	words, seen map[string]bool
	// scripts are those of a package.json that nothing has named yet.
	scripts []script
}

type script struct{ file, name, text string }

func newReach(c Comparison) *reach {
	r := &reach{
		Comparison: c, byPath: map[string][]string{}, byStem: map[string][]string{}, byBase: map[string][]string{},
		found: map[string]bool{}, words: map[string]bool{}, seen: map[string]bool{},
	}
	all := git.Tree{}
	for _, tree := range slices.Concat(c.Own, c.Arriving) {
		maps.Copy(all, tree)
	}
	r.names = slices.Sorted(maps.Keys(all))
	for _, name := range r.names {
		lower := strings.ToLower(name)
		stem := strings.TrimSuffix(lower, path.Ext(lower))
		r.byPath[lower] = append(r.byPath[lower], name)
		r.byStem[stem] = append(r.byStem[stem], name)
		r.byBase[path.Base(lower)] = append(r.byBase[path.Base(lower)], name)
		for dir := path.Dir(lower); dir != "."; dir = path.Dir(dir) {
			r.byPath[dir+"/"] = nil
		}
	}
	return r
}

func (r *reach) has(name string) bool { return r.found[name] || len(r.found) > maxFiles }

func (r *reach) add(names ...string) {
	for _, name := range names {
		if !r.found[name] {
			r.found[name] = true
			r.unread = append(r.unread, name)
		}
	}
}

// follow adds all that the commands and the found files name, and so on. It reads only the user's own
// versions: a file that differs is reported anyway.
func (r *reach) follow(commands []string) error {
	for _, command := range commands {
		r.scan(withoutPermissions(command), ".", false)
	}
	for len(r.unread) > 0 && len(r.found) <= maxFiles {
		names := r.unread
		r.unread = nil
		var objects []string
		for _, name := range names {
			objects = append(objects, objectsAt(r.Own, name)...)
		}
		contents, err := r.Read(objects)
		if err != nil {
			return err
		}
		for _, name := range names {
			for _, tree := range r.Own {
				r.read(name, tree[name], contents[tree[name].Object])
			}
		}
		r.runNamedScripts()
	}
	return nil
}

func (r *reach) read(name string, version git.Version, text string) {
	lower := strings.ToLower(name)
	base := path.Base(lower)
	dir := path.Dir(lower)
	switch {
	case version.IsLink():
		r.addPath(path.Join(dir, strings.ToLower(text)), true)
	case text == "", strings.ContainsRune(text, 0), namesOnlyData(lower):
	case base == "package.json":
		var manifest struct{ Scripts map[string]string }
		_ = json.Unmarshal([]byte(text), &manifest) // npm would refuse it too
		for key, command := range manifest.Scripts {
			r.scripts = append(r.scripts, script{file: lower, name: strings.ToLower(key), text: command})
		}
	case path.Ext(base) == ".md":
		r.scan(strings.ReplaceAll(strings.Join(inProse().FindAllString(text, -1), "\n"), "@", " "), dir, false)
	default:
		// direnv puts whole folders on the PATH.
		r.scan(withoutPermissions(text), dir, strings.HasPrefix(base, ".envrc") || strings.Contains(base, "mise"))
	}
}

// namesOnlyData reports whether a loaded file names others without having them run.
func namesOnlyData(name string) bool {
	return pattern.MatchesAny(strings.Fields(".gitmodules .*ignore *lock* .env .env.* pyproject.toml cargo.toml"), path.Base(name)) ||
		strings.Contains("/"+name, "/.vscode/") && path.Base(name) != "tasks.json"
}

// withoutPermissions leaves out the rules that say which files an agent may touch.
func withoutPermissions(text string) string {
	var settings map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &settings) != nil {
		return text
	}
	var rest strings.Builder
	for key, value := range settings {
		if !strings.HasPrefix(key, "permission") {
			rest.Write(value)
			rest.WriteString("\n")
		}
	}
	return strings.ReplaceAll(rest.String(), `\/`, "/")
}

// runNamedScripts follows the scripts of a package.json that something runs, with those that npm runs around them.
func (r *reach) runNamedScripts() {
	for {
		at := slices.IndexFunc(r.scripts, func(s script) bool {
			name := strings.TrimPrefix(strings.TrimPrefix(s.name, "pre"), "post")
			first, _, _ := strings.Cut(name, ":")
			return r.words[s.name] || r.words[first] || name == "install" || s.name == "prepare"
		})
		if at < 0 {
			return
		}
		named := r.scripts[at]
		r.scripts = slices.Delete(r.scripts, at, at+1)
		r.scan(named.text, path.Dir(named.file), false)
	}
}

// scan adds the files that a text in a folder may mean, from the top and from that folder.
func (r *reach) scan(text, dir string, bareFolders bool) {
	for _, given := range word().FindAllString(variable().ReplaceAllString(strings.ToLower(text), " "), -1) {
		if strings.Trim(given, "./") == "" {
			continue
		}
		r.words[given] = true
		r.addManifests(path.Base(given))
		spellings := []string{given}
		if !strings.Contains(given, "/") {
			spellings = append(spellings, strings.ReplaceAll(given, ".", "/")) // a module of Python's
		}
		for _, spelling := range spellings {
			for _, from := range []string{".", dir} {
				r.addPath(path.Join(from, spelling), bareFolders || strings.Contains(spelling, "/"))
			}
		}
		// The command may have changed its folder first.
		if path.Ext(given) != "" && !strings.Contains(strings.TrimPrefix(given, "./"), "/") {
			r.add(r.byBase[path.Base(given)]...)
		}
	}
}

// addPath adds the file at a path, with or without an extension, and any link or submodule on the way to it.
func (r *reach) addPath(name string, orFolder bool) {
	r.add(slices.DeleteFunc(slices.Clone(r.byStem[name]), isProse)...)
	for at := name; at != "." && at != ".." && at != "/"; at = path.Dir(at) {
		r.add(r.byPath[at]...)
	}
	if _, isFolder := r.byPath[name+"/"]; !orFolder || !isFolder || r.seen[name+"/"] {
		return
	}
	r.seen[name+"/"] = true
	for _, other := range r.names {
		if within(other, name) {
			r.add(other)
		}
	}
}

func (r *reach) addManifests(tool string) {
	patterns, isTool := manifestsByTool()[tool]
	if !isTool || r.seen[tool] {
		return
	}
	r.seen[tool] = true
	for _, name := range r.names {
		parts := strings.Split(strings.ToLower(name), "/")
		if slices.ContainsFunc(parts, func(part string) bool { return pattern.MatchesAny(patterns, part) }) {
			r.add(name)
		}
	}
}

var manifestsByTool = sync.OnceValue(func() map[string][]string {
	byTool := map[string][]string{}
	for tools, patterns := range manifests {
		for tool := range strings.FieldsSeq(tools) {
			byTool[tool] = strings.Fields(patterns)
		}
	}
	return byTool
})
