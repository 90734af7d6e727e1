package git

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// State is a worktree at one moment: its HEAD, and each path at which its index or its folder differs from that.
type State struct {
	// Head is empty on a branch with no commit yet, and Branch where HEAD is detached.
	Head   string `json:"head"`
	Branch string `json:"branch,omitempty"`
	// Merging is the commit of a merge that is under way.
	Merging string      `json:"merging,omitempty"`
	Paths   []PathState `json:"paths,omitempty"`
}

// PathState is one path's.
type PathState struct {
	Path Name `json:"path"`
	// InHead and File are zero where there is none.
	InHead Version     `json:"inHead,omitzero"`
	File   Version     `json:"file,omitzero"`
	Perm   fs.FileMode `json:"perm,omitempty"`
	// Index has the stages from 0 to 3. Intended marks a path that is only meant to be added.
	Index    [4]Version `json:"index,omitzero"`
	Intended bool       `json:"intended,omitempty"`
	// LeftOut marks what is in the folder, and not recorded: a large file, or another repository.
	LeftOut bool `json:"leftOut,omitempty"`
}

// Name is a path, which need not be UTF-8 as JSON's text must.
type Name string

// MarshalText implements encoding.TextMarshaler.
func (n Name) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(n))), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Name) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(string(text))
	*n = Name(name)
	return err
}

// LeftOut names what the state lacks.
func (s State) LeftOut() (names []string) {
	for _, one := range s.Paths {
		if one.LeftOut {
			names = append(names, string(one.Path))
		}
	}
	return names
}

func (s State) byPath() map[string]PathState {
	paths := make(map[string]PathState, len(s.Paths))
	for _, one := range s.Paths {
		paths[string(one.Path)] = one
	}
	return paths
}

// needs returns the objects that the state has from the repository.
func (s State) needs() []string {
	objects := []string{s.Head, s.Merging}
	for _, one := range s.Paths {
		for _, staged := range one.Index {
			if staged != one.InHead && staged.Mode != submoduleMode {
				objects = append(objects, staged.Object)
			}
		}
	}
	slices.Sort(objects)
	return slices.DeleteFunc(slices.Compact(objects), func(object string) bool { return object == "" })
}

func versionOf(mode, object string) Version {
	if strings.Trim(mode, "0") == "" {
		return Version{}
	}
	return Version{Mode: mode, Object: object}
}

// statusLine is one path of a status: its kind of entry, its two letters, its word on a submodule, and its versions but the file's.
type statusLine struct {
	kind               byte
	letters, submodule string
	PathState
}

// readStatus asks git once for all that differs from HEAD, with each file of a new folder.
func readStatus(ctx context.Context, top string) (state State, lines []statusLine, err error) {
	status, err := git(ctx, top, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none")
	for _, entry := range splitNUL(status) {
		if head, isHead := strings.CutPrefix(entry, "# branch.oid "); isHead && IsCommitID(head) {
			state.Head = head
		}
		if line, isPath := statusLineIn(entry); isPath && (line.kind != '?' || !scaffolding(top, string(line.Path))) {
			lines = append(lines, line)
		}
	}
	if err == nil && slices.ContainsFunc(lines, func(line statusLine) bool { return line.letters == ".D" }) {
		err = markIntended(ctx, call{dir: top}, state, lines)
	}
	return state, lines, err
}

// markIntended finds the files that were meant to be added and have been deleted since, which a status takes for committed ones.
func markIntended(ctx context.Context, in call, state State, lines []statusLine) error {
	listing, err := git(ctx, in.dir, "diff-index", "--cached", "--name-only", "-z", "--diff-filter=A", treeOf(ctx, in, state))
	added := setOf(splitNUL(listing))
	for i, line := range lines {
		if line.letters == ".D" && added[string(line.Path)] {
			lines[i].PathState = PathState{Path: line.Path, Intended: true}
		}
	}
	return err
}

func statusLineIn(entry string) (line statusLine, isPath bool) {
	// How many fields stand before the path, for a change, a conflict and a new file.
	before := map[byte]int{'1': 8, 'u': 10, '?': 1}[entry[0]]
	f := strings.SplitN(entry, " ", before+1)
	if before == 0 || len(f) <= before {
		return line, false
	}
	line.kind = entry[0]
	line.Path = Name(f[before])
	switch line.kind {
	case '1':
		line.InHead = versionOf(f[3], f[6])
		line.Intended = f[1][1] == 'A' || f[1] == "DD"
		if !line.Intended {
			line.Index[0] = versionOf(f[4], f[7])
		}
	case 'u':
		line.Index = [4]Version{{}, versionOf(f[3], f[7]), versionOf(f[4], f[8]), versionOf(f[5], f[9])}
		line.InHead = line.Index[2]
	default:
		return line, true
	}
	line.letters = f[1]
	line.submodule = f[2]
	return line, true
}

// difference is what two states have in one path's file.
type difference struct{ before, after Version }

// differences returns each path at which the folders of two states may differ.
func differences(ctx context.Context, in call, from, to State) (map[string]difference, error) {
	all := map[string]difference{}
	earlier, later := from.byPath(), to.byPath()
	for _, one := range slices.Concat(from.Paths, to.Paths) {
		all[string(one.Path)] = difference{one.InHead, one.InHead}
	}
	if from.Head != to.Head {
		changes, err := changesBetween(ctx, in, treeOf(ctx, in, from), treeOf(ctx, in, to))
		if err != nil {
			return nil, err
		}
		for _, changed := range changes {
			all[changed.path] = difference{changed.was, versionOf(changed.mode, changed.object)}
		}
	}
	for path, one := range maps.All(all) {
		if own, has := earlier[path]; has {
			one.before = own.File
		}
		if own, has := later[path]; has {
			one.after = own.File
		}
		all[path] = one
	}
	return all, nil
}

// treeOf returns a state's HEAD, or with none the empty tree.
func treeOf(ctx context.Context, in call, state State) string {
	if state.Head != "" {
		return state.Head
	}
	empty, _ := in.text(ctx, "hash-object", "-t", "tree", "--stdin") // what is then asked of it fails too
	return empty
}
