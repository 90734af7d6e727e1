package codev

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
)

// Settings is what Muster reads of a workspace's Codev configuration.
type Settings struct {
	Shell struct {
		Builder config.Words `json:"builder"`
	} `json:"shell"`
	Worktree struct {
		Symlinks   []string `json:"symlinks"`
		PostSpawn  []string `json:"postSpawn"`
		DevCommand string   `json:"devCommand"`
	} `json:"worktree"`
}

// SettingsFiles returns a workspace's files of Codev configuration. A later one overrides an earlier.
func SettingsFiles(workspace string) []string {
	return []string{filepath.Join(workspace, ".codev", "config.json"), filepath.Join(workspace, ".codev", "config.local.json")}
}

// LoadSettings reads a workspace's Codev configuration. With an error it still returns what could be read.
func LoadSettings(workspace string) (settings Settings, fault error) {
	for _, path := range SettingsFiles(workspace) {
		text, err := config.ReadText(path)
		if err == nil {
			if err = json.Unmarshal([]byte(text), &settings); err != nil {
				err = fmt.Errorf("%s cannot be read (%w); correct it", path, err)
			}
		}
		if err != nil && safefile.Exists(path) {
			fault = err
		}
	}
	return settings, fault
}
