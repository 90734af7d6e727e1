package gemini

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// geminiTrustVariable trusts a folder for one launch. The flag --skip-trust comes too late for the folder's own settings to be loaded.
const geminiTrustVariable = "GEMINI_CLI_TRUST_WORKSPACE"

// trustOf returns the variable that extends the user's trust in a workspace to another folder of it, if that is called for.
func trustOf(place agent.Place) platform.Environment { return geminiTrust(place, false) }

func geminiTrust(place agent.Place, sandboxed bool) platform.Environment {
	if place.Env[geminiTrustVariable] == "" && inheritsGeminiTrust(geminiTrustRules(place, sandboxed), place, platform.OnMac) {
		return platform.Environment{geminiTrustVariable: "true"}
	}
	return nil
}

// geminiTrustRules returns the level of trust by folder. What was trusted within the sandbox is trusted only there.
func geminiTrustRules(place agent.Place, sandboxed bool) map[string]string {
	const name = "trustedFolders.json"
	paths := []string{filepath.Join(geminiHome(place), name)}
	if moved := place.Env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"]; moved != "" {
		paths = []string{moved}
	} else if sandboxed {
		paths = []string{filepath.Join(geminiSandboxHome(place), name), paths[0]}
	}
	rules := map[string]string{}
	for _, path := range paths {
		found, _ := safefile.ReadJSON[map[string]string](path) // with no rules, Gemini asks
		maps.Copy(rules, found)
	}
	return rules
}

// inheritsGeminiTrust reports whether the user trusts the workspace and has said
// nothing of the builder's folder. Claude and Codex extend a repository's trust
// to its worktrees by themselves; Gemini would ask again for each.
func inheritsGeminiTrust(rules map[string]string, place agent.Place, foldCase bool) bool {
	// As Gemini compares them: through links, such as a Mac's /tmp, and on a Mac in lower case, which is also how it stores them.
	normal := func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if foldCase {
			return strings.ToLower(path)
		}
		return path
	}
	nearestRule := func(dir string) (rule string) {
		longest := -1
		for folder, level := range rules {
			covered := folder
			if level == "TRUST_PARENT" {
				covered = filepath.Dir(folder)
			}
			// Of two spellings of one folder, the refusal holds.
			nearer := len(folder) > longest || len(folder) == longest && level == "DO_NOT_TRUST"
			if nearer && safefile.Within(dir, normal(covered)) {
				rule = level
				longest = len(folder)
			}
		}
		return rule
	}
	return nearestRule(normal(place.Dir)) == "" && strings.HasPrefix(nearestRule(normal(place.Workspace)), "TRUST_")
}
