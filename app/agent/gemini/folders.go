package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

func geminiHome(place agent.Place) string {
	return cmp.Or(place.Home, filepath.Join(place.Folder("GEMINI_CLI_HOME", ""), ".gemini"))
}

// geminiSandboxHome takes the place of geminiHome within macOS's sandbox, which may not write there.
func geminiSandboxHome(place agent.Place) string {
	return filepath.Join(place.Folder("GEMINI_CLI_HOME", ""), ".cache", ".gemini")
}

// asksForSandbox reports whether a launch's flags or variables switch Gemini's sandbox on.
func asksForSandbox(launch agent.Launch) bool {
	if setting := strings.ToLower(strings.TrimSpace(launch.Env["GEMINI_SANDBOX"])); setting != "" {
		return setting != "0" && setting != "false"
	}
	return slices.ContainsFunc(launch.Flags, func(flag string) bool {
		return flag == "-s" || flag == "--sandbox" || flag == "--sandbox=true"
	})
}

// geminiProjectIn returns the folder in which one of Gemini's homes keeps a working folder's chats, or "" if it has none.
func geminiProjectIn(files *agent.Files, home, dir string) string {
	if _, read := files.Tables[home]; !read {
		type index struct {
			Projects map[string]string `json:"projects"`
		}
		content, _ := safefile.ReadJSON[index](filepath.Join(home, "projects.json"))
		files.Tables[home] = content.Projects
	}
	name := files.Tables[home][dir]
	if name == "" {
		return ""
	}
	return filepath.Join(home, "tmp", name)
}

// geminiProjects returns the folders in which Gemini keeps a working folder's chats.
func geminiProjects(files *agent.Files, place agent.Place) (projects []string) {
	for _, home := range []string{geminiHome(place), geminiSandboxHome(place)} {
		if project := geminiProjectIn(files, home, place.Dir); project != "" {
			projects = append(projects, project)
		}
	}
	return projects
}

// ensureGeminiProject is geminiProjectIn for a caller that brings a chat.
func ensureGeminiProject(files *agent.Files, home, dir string) (string, error) {
	if project := geminiProjectIn(files, home, dir); project != "" {
		return project, nil
	}
	// For a folder that it has not seen, Gemini takes up the project that is marked with its path.
	project := filepath.Join(home, "tmp", "muster-"+config.ShortHash(dir))
	return project, safefile.Ensure(filepath.Join(project, ".project_root"), []byte(dir))
}

// geminiChatFiles returns the files that are named after a conversation.
func geminiChatFiles(files *agent.Files, place agent.Place, id string) (paths []string) {
	for _, project := range geminiProjects(files, place) {
		for _, path := range files.Below(filepath.Join(project, "chats"), 0) {
			if strings.Contains(filepath.Base(path), "-"+id[:min(8, len(id))]+".json") && agent.IsTranscript(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// linkGeminiChat gives a conversation to a home that lacks it. Gemini looks for the one to resume twice, before it
// enters macOS's sandbox and within that, and ends unless both homes have it. A hard link keeps the two alike.
func linkGeminiChat(place agent.Place, id, home string) error {
	files := agent.NewFiles()
	defer files.Close()
	chats := geminiChatFiles(files, place, id)
	if len(chats) == 0 || slices.ContainsFunc(chats, func(path string) bool { return safefile.Within(path, home) }) {
		return nil
	}
	project, err := ensureGeminiProject(files, home, place.Dir)
	if err != nil {
		return err
	}
	folder := filepath.Join(project, "chats")
	if err := safefile.MakeDir(folder); err != nil {
		return err
	}
	for _, chat := range chats {
		err := os.Link(chat, filepath.Join(folder, filepath.Base(chat)))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("gemini resumes in its sandbox only what both of its folders hold (%w); copy that file there", err)
		}
	}
	return nil
}

func geminiStateFiles(files *agent.Files, place agent.Place) (paths []string) {
	homes := []string{geminiHome(place)}
	if sandbox := geminiSandboxHome(place); platform.OnMac || safefile.Exists(sandbox) {
		homes = append(homes, sandbox)
	}
	for _, home := range homes {
		projects := filepath.Join(home, "tmp")
		paths = append(paths, filepath.Join(projects, "*"))
		for _, project := range files.Below(projects, 0) {
			paths = append(paths, filepath.Join(project, "chats", "*"))
		}
	}
	return paths
}
