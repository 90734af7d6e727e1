package environment

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestTheSamplesGiveWhatIsExpected(t *testing.T) {
	root, _ := filepath.Abs("../../../../../shared/reference/amicode/samples")
	content, err := os.ReadFile(root + "/expected.json")
	if err != nil {
		t.Skip("../shared/reference/amicode/samples is absent")
	}
	var want struct {
		Catalog
		WorkspaceFolders, NotListed []string
	}
	if err := json.Unmarshal(content, &want); err != nil {
		t.Fatal(err)
	}
	got := Discover(want.WorkspaceFolders, Disk{Home: "home", Canonical: func(dir string) string {
		return strings.TrimPrefix(dir, "/")
	}, Read: func(path string) (string, error) {
		text, err := os.ReadFile(filepath.Join(root, path))
		return strings.ReplaceAll(string(text), "@ROOT@", ""), err
	}})
	for i := range got.Environments {
		got.Environments[i].Description = ""
	}
	for i := range got.Projects {
		got.Projects[i].Question, got.Projects[i].Binding = "", ""
	}
	for _, folder := range append(want.NotListed, "projects/orphan", "projects/broken", "projects/eta") {
		if !strings.Contains(fmt.Sprint(got.Problems), "{"+folder+" ") {
			t.Errorf("%s is dropped in silence: %v", folder, got.Problems)
		}
	}
	got.Problems = nil
	if !reflect.DeepEqual(got, want.Catalog) {
		t.Errorf("got  %v\nwant %v", got, want.Catalog)
	}
}

func TestDiscovery(t *testing.T) {
	environment := func(slug string) string {
		return "schema_version = 1\nname = 'Lab'\ncreated = 2026-01-02\nslug = '" + slug + "'"
	}
	files := map[string]string{
		"/a/" + EnvironmentFile: environment("a"), "/copy/" + EnvironmentFile: environment("a"),
		"/home/r/" + EnvironmentFile: environment("r"),
		"/new/" + EnvironmentFile:    "name = 'x'\nschema_version = 2", "/bare/" + EnvironmentFile: "schema_version = 1.0\nname = 'x'",
		"/home/.amico/environments.toml": "[[environments]]\nslug = 'r'\npath = '/gone'\n[[environments]]\nslug = 'r'\npath = '~/r'",
		"/near/" + ProjectFile:           "[environment]\nslug = 'a'\npath = '../copy'",
		"/tilde/" + ProjectFile:          "[Environment]\nSlug = 'x'\nPath = '~/r'",
		"/listed/" + ProjectFile:         "name = 7\n[venue]\nname = 'no'\n[environment]\nslug = 'r'",
		"/lost/" + ProjectFile:           "name = 'Lost'\n\n[environment]\nslug = 'A'",
	}
	disk := diskWith(files)
	for folders, want := range map[string]string{
		"/dev":              "",
		"/near":             "/copy resolved 1; ",
		"/near /a":          "/a workspace 1; ",
		"/tilde /a /listed": "/home/r resolved 2; /a workspace 0; ",
		"/a /copy":          `/a workspace 0; /copy/research-environment.toml: the slug "a" is also that of /a`,
		"/a /lost":          `/a workspace 0; /lost/research-project.toml, line 3: no environment "A" was found`,
		"/new":              "/new/research-environment.toml, line 2: schema_version is 2, and this Muster knows 1",
		"/bare /home/r /near": `/home/r workspace 0; /copy resolved 1; ` +
			`/bare/research-environment.toml, line 1: a key is missing; add slug = "…" above the first [table]`,
	} {
		catalog, got := Discover(strings.Fields(folders), disk), ""
		for _, e := range catalog.Environments {
			got += fmt.Sprintf("%s %s %d; ", e.Path, e.Source, e.BoundProjectCount)
		}
		for _, problem := range catalog.Problems {
			got += problem.Message
		}
		if !strings.HasPrefix(got, want) || len(catalog.Problems) > 0 != strings.Contains(want, ".toml") || want == "" && got != "" {
			t.Errorf("%s: got %s, want %s", folders, got, want)
		}
	}
}

func TestColorsHashUTF16(t *testing.T) {
	for slug, index := range map[string]int{"a": 1, "optics": 6, "rydberg-gates": 0, "física-cuántica": 4, "量子": 1, "lab-🧪": 4} {
		if Color(slug) != palette[index] {
			t.Errorf("%s is %s, want %s", slug, Color(slug), palette[index])
		}
	}
}

func TestBindingKeepsAllElse(t *testing.T) {
	const head, bound = "# mine\nname = 'P' # why\nodd = 1\n\n[venue]\nslug = 'v'\n", "\n[environment]\nslug = \"a\\\"b\"\n"
	for _, c := range []struct{ before, slug, after string }{
		{head, `a"b`, head + bound},
		{head + bound, "", head},
		{
			head + "\n[environment]\n# shared\npath = '/old'\nextra = 1\n", "n",
			head + "\n[environment]\n# shared\nextra = 1\nslug = \"n\"\n",
		},
		{head + "[environment]\nslug = 'o'\nextra = 1\n", "", head + "[environment]\nextra = 1\n"},
		{"environment = { slug = 'o' }\n" + head, `a"b`, head + bound},
		{"environment.slug = 'o'\n" + head, "", head},
		{"environment = { slug = 'o', extra = 1 }\n", "n", "refused"},
	} {
		if got, _ := withBinding("p.toml", c.before, c.slug, ""); cmp.Or(got, "refused") != c.after {
			t.Errorf("%q with %q: got %q, want %q", c.before, c.slug, got, c.after)
		}
	}
}
