package loaded

import (
	"path"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
)

// Every pattern is in lower case and holds at any depth: a Mac's disk ignores case, and agents look in each folder that they work in.
var (
	// folders are loaded whole. Each built-in agent names its own.
	folders = strings.Fields(`.agents .codev .agent-farm .cursor .vscode .direnv .husky .githooks .lefthook .mise node_modules`)
	files   = strings.Fields(`agents.md .aider* .cursorrules .envrc* .env .env.* mise.toml .mise*.toml mise.*.toml
		.muster.toml af-config.json .builder-* .gitmodules .lfsconfig .pre-commit-config.y*ml lefthook* .lefthook*`)
	// examples show which variables there are, and nothing loads them.
	examples = strings.Fields(`.env*.example .env*.sample .env*.template .env*.dist`)
	// codevWork are the folders of codev/ that builders write. The others have its protocols, roles and tools.
	codevWork = strings.Fields(`specs plans reviews projects state resources maintain experiments spikes research`)
)

// manifests are the files that a tool runs without their being named, by the tools' names.
var manifests = map[string]string{
	"npm npx pnpm pnpx yarn bun bunx lint-staged": `package.json package-lock.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock*
		.npmrc .yarnrc* .yarn .pnpmfile.cjs *.config.*js *.config.*ts .*rc.*js .lintstagedrc*`,
	"make":                              "makefile gnumakefile *.mk",
	"just":                              "justfile .justfile",
	"task":                              "taskfile.y*ml",
	"uv uvx pip pip3 poetry pytest tox": "pyproject.toml uv.toml setup.py setup.cfg tox.ini conftest.py sitecustomize.py requirements*.txt",
	"cargo":                             "cargo.toml build.rs .cargo rust-toolchain*",
	"nix flake nix-shell devenv":        "*.nix flake.lock",
	"docker docker-compose podman":      "dockerfile* containerfile compose*.y*ml docker-compose*.y*ml",
	"bundle rake":                       "gemfile rakefile *.gemspec",
	"gradle gradlew mvn mvnw":           "*.gradle *.gradle.kts gradle-wrapper.* pom.xml .mvn",
	"composer":                          "composer.json",
	"mix":                               "mix.exs",
	"deno":                              "deno.json deno.jsonc",
}

// byPlace reports whether a path is one that some program loads just because it is there.
func byPlace(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	for i, part := range parts {
		if slices.Contains(folders, part) || agent.Loads(part) || i > 0 && agent.Loads(parts[i-1]+"/"+part) {
			return true
		}
		if part == "codev" && i == 0 && (len(parts) == 1 || !slices.Contains(codevWork, parts[1])) {
			return true
		}
	}
	last := parts[len(parts)-1]
	// A path that ends in such a folder's name is a link, which may lead to those parts.
	return agent.LoadsFrom(last) || pattern.MatchesAny(files, last) && !pattern.MatchesAny(examples, last)
}

// isProse reports whether a file is one to read, which no setup runs.
func isProse(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	return path.Ext(name) == ".md" || len(parts) > 2 && parts[0] == "codev" && slices.Contains(codevWork, parts[1])
}
