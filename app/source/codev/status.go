package codev

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// status is what Muster reads of a project's status.yaml.
type status struct {
	ID       string `yaml:"id"`
	Protocol string `yaml:"protocol"`
	Phase    string `yaml:"phase"`
	Updated  string `yaml:"updated_at"`
	Gates    map[string]struct {
		Status    string `yaml:"status"`
		Requested string `yaml:"requested_at"`
	} `yaml:"gates"`

	path    string
	updated time.Time
	// slips warn of mistyped keys.
	slips []string
}

// The keys that Codev writes, at the top and in a gate.
var (
	statusKeys = strings.Fields(`id title protocol phase plan_phases current_plan_phase gates iteration build_complete history
		started_at updated_at pr_ready_for_human pr_history context_refreshes`)
	gateKeys = strings.Fields("status requested_at approved_at")
)

// decode takes keys in any letter case, as the TOML files do.
func (s *status) decode(text string) error {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return err
	}
	if tooWide(&document) {
		return fmt.Errorf("it has more than %d keys side by side", maxKeys)
	}
	for name, value := range s.entries(document.Content[0], statusKeys) {
		for i := 1; name == "gates" && i < len(value.Content); i += 2 {
			s.entries(value.Content[i], gateKeys)
		}
	}
	return document.Decode(s)
}

// maxKeys bounds one mapping, whose keys the decoder compares each with each.
const maxKeys = 1000

func tooWide(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys || slices.ContainsFunc(node.Content, tooWide)
}

// entries puts a mapping's keys in lower case, notes the slips among them, and returns its values.
func (s *status) entries(mapping *yaml.Node, known []string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for i := 1; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		key := mapping.Content[i-1]
		key.Value = strings.ToLower(key.Value)
		values[key.Value] = mapping.Content[i]
	}
	if len(s.slips) == 0 {
		s.slips = config.Slips(s.path, slices.Sorted(maps.Keys(values)), known)
	}
	return values
}

func readStatus(path string) (status, error) {
	s := status{path: path}
	text, err := config.ReadText(path)
	if err != nil {
		return s, err
	}
	err = s.decode(text)
	s.Protocol = strings.ToLower(strings.TrimSpace(s.Protocol))
	s.Phase = strings.ToLower(strings.TrimSpace(s.Phase))
	for _, field := range [][2]string{{"id", s.ID}, {"protocol", s.Protocol}, {"phase", s.Phase}, {"updated_at", s.Updated}} {
		if err == nil && field[1] == "" {
			err = errors.New("it has no " + field[0])
		}
	}
	if err == nil {
		s.updated, err = parseTime(s.Updated)
	}
	if err != nil {
		return s, fmt.Errorf("%s is damaged (%s); repair it, or restore it with git", path,
			builder.OneLine(strings.TrimPrefix(err.Error(), "yaml: ")))
	}
	return s, nil
}

// parseTime reads a time with the year first. One with no zone is UTC, as Codev's are.
func parseTime(text string) (time.Time, error) {
	spellings := strings.NewReplacer("/", "-", " UTC", "Z", " Z", "Z", " +", "+", " -", "-", " ", "T")
	plain := spellings.Replace(strings.ToUpper(strings.TrimSpace(text)))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, plain); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2026-01-31T12:00:00Z", text)
}

func (s status) finished() bool { return s.Phase == "verified" || s.Phase == "complete" }

// waitingGate names the gate that waits for a human. Every gate starts as pending, so it must also have been requested.
func (s status) waitingGate() string {
	for _, name := range slices.Sorted(maps.Keys(s.Gates)) {
		if gate := s.Gates[name]; strings.EqualFold(gate.Status, "pending") && gate.Requested != "" {
			return name
		}
	}
	return ""
}

// project is a worktree's own project, as its folder names it: spir-0124-slug is spir, 124.
type project struct{ protocol, number string }

func projectOf(worktree string) project {
	protocol, rest, _ := strings.Cut(filepath.Base(worktree), "-")
	return project{protocol: strings.ToLower(protocol), number: leadingNumber(rest)}
}

// leadingNumber returns the number before the first dash, without leading zeros, or "".
func leadingNumber(text string) string {
	number, _, _ := strings.Cut(text, "-")
	if number == "" || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return strings.TrimLeft(number[:len(number)-1], "0") + number[len(number)-1:]
}

// idPrefix stands before the number in the project's id.
func (p project) idPrefix() string {
	if p.protocol == "bugfix" {
		return "bugfix-"
	}
	return ""
}

// owns reports whether a project's id, or the name of its folder, is this project's.
func (p project) owns(name string) bool {
	rest, found := strings.CutPrefix(name, p.idPrefix())
	return found && p.number != "" && leadingNumber(rest) == p.number
}

// ownStatus reads the builder's own status.yaml: the one in its worktree with
// its number. The others there are inherited, and may be hundreds, so they are
// listed only if neither the row's name nor an earlier listing gives the folder.
func (m *member) ownStatus(listed *listings) (status, error) {
	p := projectOf(m.worktree)
	projects := filepath.Join(m.worktree, "codev", "projects")
	// A task that follows a protocol has a project under the id of its row.
	if m.kind == "task" {
		return readStatus(filepath.Join(projects, m.id+"-"+filepath.Base(m.worktree), "status.yaml"))
	}
	read := func(folder string) (status, error) {
		s, err := readStatus(filepath.Join(projects, folder, "status.yaml"))
		if err == nil && !p.owns(s.ID) {
			err = fmt.Errorf("%s has the id %s, which is not this builder's; repair it, or restore it with git", s.path, s.ID)
		}
		return s, err
	}
	if folder := listed.folder(m); folder != "" {
		if s, err := read(folder); err == nil {
			return s, nil
		}
	}
	if s, err := read(m.likelyFolder(p)); err == nil && s.Protocol == p.protocol {
		return s, nil
	}
	dir, err := os.Open(projects)
	if err != nil {
		return status{}, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	if err != nil {
		return status{}, err
	}
	// An issue that was worked on before has two folders; the newer is in use.
	own := status{}
	err = fs.ErrNotExist
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !p.owns(name) }) {
		switch s, readErr := read(name); {
		case errors.Is(readErr, fs.ErrNotExist):
		case readErr != nil:
			return s, readErr
		case s.updated.After(own.updated):
			own, err = s, nil
			listed.remember(m, name)
		}
	}
	return own, err
}

// likelyFolder is how Codev names a project's folder after "101-add-export" or "Bugfix #103: Crash on start".
func (m *member) likelyFolder(p project) string {
	_, title, titled := strings.Cut(m.name, ": ")
	if !titled {
		return filepath.Base(m.name)
	}
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	return p.idPrefix() + p.number + "-" + slug[:min(len(slug), 30)]
}

// title words the row's name: "101-add-export" is "Add export".
func (m *member) title() string {
	if _, title, titled := strings.Cut(m.name, ": "); titled {
		return title
	}
	if _, slug, _ := strings.Cut(m.name, "-"); leadingNumber(m.name) != "" && slug != "" {
		first := []rune(slug)[0]
		return strings.ToUpper(string(first)) + strings.ReplaceAll(slug[len(string(first)):], "-", " ")
	}
	return m.name
}
