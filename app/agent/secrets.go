package agent

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/muster-app/muster/platform"
)

// Secrets are secret values, by the name of the variable that holds each.
type Secrets map[string]string

const (
	// secretMark stands on both sides of a variable's name in a stored argument.
	// No real argument can hold it.
	secretMark = "\x00"
	// minSecretLength keeps a short value from matching ordinary words.
	minSecretLength = 6
)

// The patterns are compiled on first use, which most commands never reach.
var (
	secretName = lazyPattern(`(?i)(^|_)(KEY|AUTH|PASS|PAT|PW|COOKIE|HEADERS|BEARER|CREDENTIALS?|PASSPHRASE)(_|$)|(APIKEY|TOKEN|SECRET|PASSWORD|PASSWD)(_|$)`)
	// harmless matches NAME=VALUE where the value is a switch, a count, or where a secret is rather than what.
	harmless = lazyPattern(`(?i)=(|\d{1,5}|true|false|yes|no|on|off)$|_(FILE|PATH|DIR|SOCK|CREDENTIALS)=/`)
	// secretValue matches a password in a URL, a key in a query or in JSON, and well-known key shapes.
	secretValue = lazyPattern(`://[^/\s:@]*:[^/\s@]+@|(?i:[?&"](api[_-]?key|key|token|secret|password|authorization)("\s*:\s*"[^{"]|=))|` + keyShapes)
	knownKey    = lazyPattern(keyShapes)
	assignment  = lazyPattern(`^(-{0,2})([A-Za-z_][\w.-]*)=(?s:(.*))$`)
)

const keyShapes = `\b(sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|AIza[\w-]{30,}|xox[abp]-[\w-]{10,})`

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func isSecret(name, value string) bool {
	return secretName().MatchString(name) && !harmless().MatchString(name+"="+value) || secretValue().MatchString(value)
}

// SecretsOf picks out an environment's secrets.
func SecretsOf(env platform.Environment) Secrets {
	secrets := Secrets{}
	for name, value := range env {
		if isSecret(name, value) {
			secrets[name] = value
		}
	}
	return secrets
}

// Redact takes the secrets out of text that is about to be stored or shown.
func (s Secrets) Redact(text string) string {
	return knownKey().ReplaceAllLiteralString(s.replace(text, func(string) string { return "[secret]" }), "[secret]")
}

func (s Secrets) replace(text string, standIn func(name string) string) string {
	names := slices.Sorted(maps.Keys(s))
	// Longest first, since one secret may hold another.
	slices.SortStableFunc(names, func(a, b string) int { return len(s[b]) - len(s[a]) })
	var pairs []string
	for _, name := range names {
		if len(s[name]) >= minSecretLength {
			pairs = append(pairs, s[name], standIn(name))
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// cutFrom replaces the secrets in a command line with the names of variables.
// It returns the names that it had to make up, for secrets that no variable holds.
func (s Secrets) cutFrom(words []string) (stored, madeUp []string) {
	mark := func(name string) string { return secretMark + name + secretMark }
	for i, word := range words {
		if cut := s.replace(word, mark); cut != word {
			stored = append(stored, cut)
			continue
		}
		name, value := "", word
		if parts := assignment().FindStringSubmatch(word); parts != nil {
			name, value = parts[2], parts[3]
		} else if i > 0 && strings.HasPrefix(words[i-1], "--") && !strings.Contains(words[i-1], "=") && !isFlag(word) {
			name = words[i-1][2:]
		}
		name = strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
		// A flag such as --env-key or --auth-token-env takes a variable's name, not its value.
		if isSecret(name, value) && !strings.Contains("_"+name+"_", "_ENV_") {
			if !secretName().MatchString(name) {
				name = fmt.Sprintf("MUSTER_SECRET_%d", i)
			}
			word = strings.TrimSuffix(word, value) + mark(name)
			madeUp = append(madeUp, name)
		}
		stored = append(stored, word)
	}
	return stored, madeUp
}

// Shown returns a stored command as somebody else may see it, with each secret's name in its place.
func (s Spec) Shown() []string {
	words := slices.Concat(s.Program, s.Flags)
	for i, word := range words {
		for strings.Contains(word, secretMark) {
			word = strings.Replace(strings.Replace(word, secretMark, "${", 1), secretMark, "}", 1)
		}
		words[i] = word
	}
	return words
}

// FillSecrets puts the secrets that were cut from a command line back in.
func FillSecrets(words []string, env platform.Environment) ([]string, error) {
	filled := make([]string, len(words))
	for i, word := range words {
		parts := strings.Split(word, secretMark)
		for n := 1; n < len(parts); n += 2 {
			name := parts[n]
			if parts[n] = env[name]; parts[n] == "" {
				return nil, fmt.Errorf("its command holds a secret, which Muster does not store; export %s in your shell's start-up file and try again", name)
			}
		}
		filled[i] = strings.Join(parts, "")
	}
	return filled, nil
}
