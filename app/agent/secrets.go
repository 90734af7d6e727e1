package agent

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/platform"
)

// Secrets are secret values, by the name of the variable that holds each.
type Secrets map[string]string

const (
	// Redacted stands where a secret was taken out of a text.
	Redacted = "[secret]"
	// minSecretLength keeps a short value from matching ordinary words.
	minSecretLength = 6
)

var (
	secretName = pattern.Lazy(`(?i)(^|_)(KEY|AUTH|AUTHORIZATION|PASS|PAT|PW|COOKIE|HEADERS|BEARER|CREDENTIALS?|PASSPHRASE)(_|$)` +
		`|(APIKEY|TOKEN|SECRET|PASSWORD|PASSWD|_PWD)(_|$)`)
	// harmless matches NAME=VALUE where the value is a switch, a count, or where a secret is rather than what.
	harmless = pattern.Lazy(`(?i)^[^=]*(=(|\d{1,5}|true|false|yes|no|on|off)$|_(FILE|PATH|DIR|SOCK|CREDENTIALS)=/)`)
)

func hasSecretName(name, value string) bool {
	return secretName().MatchString(name) && !harmless().MatchString(name+"="+value)
}

// SecretsOf picks out an environment's secrets: the variables with a secret's name, and those with a secret inside.
func SecretsOf(env platform.Environment) Secrets {
	secrets := Secrets{}
	for name, value := range env {
		if hasSecretName(name, value) || len(findSecrets(value)) > 0 {
			secrets[name] = value
		}
	}
	return secrets
}

// Add takes in further values, whose names do not matter.
func (s Secrets) Add(values ...string) {
	for _, value := range values {
		s["="+value] = value // no variable has such a name
	}
}

// Redact takes the secrets out of text that is about to be stored or shown: these, and any that its shape gives away.
func (s Secrets) Redact(text string) string { return s.Redactor()(text) }

// Redactor is Redact for many texts.
func (s Secrets) Redactor() func(string) string {
	return s.replacer(func(string) string { return Redacted })
}

// Mask is Redact for a file whose length must not change.
func (s Secrets) Mask(text string) string {
	return s.replacer(func(secret string) string { return strings.Repeat("*", len(secret)) })(text)
}

func (s Secrets) replacer(standIn func(secret string) string) func(string) string {
	known := replacing(s.spellings(), standIn)
	return func(text string) string {
		text = known.Replace(text)
		// What one place gives away as a secret is one everywhere in the text.
		spans := findSecrets(text)
		elsewhere := replacing(telling(text, spans), standIn)
		return elsewhere.Replace(replaceSpans(text, spans, func(found span) string { return standIn(found.in(text)) }))
	}
}

// spellings returns the values, the secrets inside them, and how each looks in a URL or in base64.
func (s Secrets) spellings() (all []string) {
	for _, value := range s {
		parts := []string{value, strings.TrimSpace(value)}
		for _, found := range findSecrets(value) {
			parts = append(parts, found.in(value))
		}
		for _, part := range parts {
			if len(part) >= minSecretLength {
				all = append(all, part, url.QueryEscape(part), base64.RawStdEncoding.EncodeToString([]byte(part)))
			}
		}
	}
	return all
}

// replacing replaces the longest value first, since one secret may hold another.
func replacing(values []string, standIn func(value string) string) *strings.Replacer {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		if len(value) >= minSecretLength {
			pairs = append(pairs, value, standIn(value))
		}
	}
	return strings.NewReplacer(pairs...)
}

// nameOf returns the first variable that holds a value.
func (s Secrets) nameOf(value string) string {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name] == value {
			return name
		}
	}
	return ""
}
