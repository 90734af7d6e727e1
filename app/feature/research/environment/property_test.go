package environment

import (
	"flag"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func diskWith(files map[string]string) Disk {
	return Disk{Home: "/home", Canonical: filepath.Clean, Read: func(path string) (string, error) {
		if text, has := files[path]; has {
			return text, nil
		}
		return "", fs.ErrNotExist
	}}
}

func TestDiscoveryLosesNoFolderAndCountsEachBindingOnce(t *testing.T) {
	_ = flag.Set("rapid.seed", "9")
	folder, slug := rapid.SampledFrom([]string{"/a", "/b", "/c", "/d", "/e", "/f"}), rapid.SampledFrom([]string{"x", "y", "z"})
	rapid.Check(t, func(t *rapid.T) {
		files := map[string]string{}
		for range rapid.IntRange(0, 9).Draw(t, "files") {
			dir, named, leadsTo := folder.Draw(t, "dir"), slug.Draw(t, "slug"), folder.Draw(t, "path")
			written := rapid.SampledFrom([][2]string{
				{dir + "/" + EnvironmentFile, fmt.Sprintf("schema_version = 1\nname = 'N'\nslug = %q", named)},
				{dir + "/" + EnvironmentFile, "broken ="},
				{dir + "/" + ProjectFile, fmt.Sprintf("[environment]\nslug = %q", named)}, {dir + "/" + ProjectFile, "broken ="},
				{dir + "/" + ProjectFile, fmt.Sprintf("[environment]\nslug = %q\npath = %q", named, leadsTo)},
				{"/home/.amico/environments.toml", fmt.Sprintf("[[environments]]\nslug = %q\npath = %q", named, leadsTo)},
			}).Draw(t, "file")
			files[written[0]] = written[1]
		}
		open := rapid.SliceOfDistinct(folder, rapid.ID).Draw(t, "open")
		catalog := Discover(open, diskWith(files))

		shown, bound := map[string]int{}, map[string]int{}
		for _, project := range slices.Concat(catalog.Projects, catalog.Dev) {
			shown[project.Path]++
			if project.EnvironmentPath != "" {
				bound[project.EnvironmentSlug]++
			}
		}
		for _, e := range catalog.Environments {
			// A second root with its slug would find its count taken.
			shown[e.Path]++
			if e.BoundProjectCount != bound[e.Slug] || e.Source == Resolved && e.BoundProjectCount == 0 ||
				e.Source == Open != slices.Contains(open, e.Path) {
				t.Fatalf("%+v in %+v", e, catalog)
			}
			bound[e.Slug] = -1
		}
		for _, dir := range open {
			if excused := slices.ContainsFunc(catalog.Problems, func(p Problem) bool { return p.Path == dir }); shown[dir] > 1 ||
				shown[dir] == 0 && !excused {
				t.Fatalf("%s is shown %d times in %+v", dir, shown[dir], catalog)
			}
		}
		for named, count := range bound {
			if count > 0 {
				t.Fatalf("projects are bound to %s, which is not listed in %+v", named, catalog)
			}
		}
	})
}

func TestAMistypedKeyIsNamedAndAmicodesOwnAreNot(t *testing.T) {
	catalog := Discover([]string{"/e", "/p"}, diskWith(map[string]string{
		"/e/" + EnvironmentFile: "schema_version = 1\nname = 'N'\nslug = 'e'\ndescripton = 'x'\nfunding = 1\n[paths]\nslugs = 'x'",
		"/p/" + ProjectFile:     "Tags = []\n[environment]\nslg = 'e'\n[enviroment]\nslug = 'e'",
	}))
	var got []string
	for _, warning := range catalog.Warnings {
		words := strings.Fields(warning)
		got = append(got, words[3]+">"+words[len(words)-1])
	}
	if want := "descripton>description slg>slug enviroment>environment"; strings.Join(got, " ") != want {
		t.Fatalf("got %q, want %s", catalog.Warnings, want)
	}
}
