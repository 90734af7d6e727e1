package agent

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/muster-app/muster/app/base/pattern"
)

// span is where a secret stands in a text. name is what the text calls it, spelt as a variable, or "".
type span struct {
	start, end int
	name       string
}

func (s span) in(text string) string { return text[s.start:s.end] }

var (
	// shapes match secrets that need no name. In each, the secret is the first group.
	shapes = pattern.Lazy(strings.Join([]string{
		`(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?s:.*?)-----END [A-Z ]*-----|[\w\s+/=\\]*))`,
		`\b(sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})`,
		`\b(AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:xox[a-z]|xapp)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|SG\.[\w-]{16,}\.[\w-]{16,})`,
		`\b((?:npm|hf|gsk|shpat|dop_v1|lin_api|sbp)_[A-Za-z0-9]{30,}|(?:pypi|xai)-[A-Za-z0-9][\w-]{40,}|AGE-SECRET-KEY-\w+)`,
		`\b(eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)`,
		`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,})`,
		// A password in a URL or in a connection string, and a token in the place of a URL's user.
		`://[^/\s:@"']*:([^/\s"']+)@`,
		`\bhttps?://([\w-]{16,})@`,
		`\b\w+:([^/\s"']+)@(?:tcp|unix)\(`,
		`\b[Bb]earer\s+([\w.~+/=-]*\d[\w.~+/=-]*|[\w.~+/=-]{20,})`,
		// Programs that take a password after a flag of one letter.
		`\b(?:curl|wget)\b[^\n|;&]*?\s(?:-u\s*|--(?:proxy-)?user[= ])["']?[^\s:"']*:([^\s"']+)`,
		`\b(?:mysql\w*|mariadb)\b[^\n|;&]*?\s-p["']?([^\s"']+)`,
		`\b(?:sshpass|(?:docker|podman) login\b[^\n|;&]*?|mongo(?:sh)?\b[^\n|;&]*?)\s-p\s*["']?([^\s"']+)`,
		`\bredis-cli\b[^\n|;&]*?\s-a\s+["']?([^\s"']+)`,
	}, "|"))

	// label matches a name that may be a secret's, and what joins it to a value: as in a shell, JSON, TOML, a header, a flag or a sentence.
	label = pattern.Lazy(`(?i)([\w.-]*(?:key|auth|pass|pat|pw|cookie|credential|token|secret|sig)[\w.-]*)` +
		`(\\*["']?[ \t]*(?::=|=>|=|:)[ \t]*|\\*["'],\s*|[ \t]+(?:(?:is|was|to):?[ \t]+)?)`)
	mayHaveLabel = pattern.Lazy(`[=: \t,]`)
	scheme       = pattern.Lazy(`^(?i:bearer|basic|token|digest|apikey|bot)\s+`)
	opening      = pattern.Lazy("^(\\\\*[\"']|`)")
	bareEnd      = pattern.Lazy(`[\s"'` + "`" + `;|]|\\+["'n]|&&|[&,][\w.-]+[=:]|[.,)}\]]+(\s|$)`)
	lineEnd      = pattern.Lazy(`[\r\n"']|\\+["'n]`)

	passwordName = pattern.Lazy(`(PASSWORD|PASSWD|PASSPHRASE|(^|_)PWD)(_?\d+)?$`)
	strongName   = pattern.Lazy(`(TOKEN|SECRET|APIKEY|(^|_)(AUTHORIZATION|COOKIE|CREDENTIALS?)|_(PASS|PW|PAT)` +
		`|(API|SECRET|ACCESS|PRIVATE|ACCOUNT|LICENSE|SIGNING|ENCRYPTION|MASTER|AUTH|SUBSCRIPTION)_KEY)(_?\d+|_VALUE|_BASE)?$`)
	weakName = pattern.Lazy(`(^|_)(KEY|AUTH|PASS|PAT|PW|SIG|SIGNATURE)$`)
	// namesVariable matches a name such as env_key, whose value is a variable's name and not its content.
	namesVariable = pattern.Lazy(`(^|_)ENV(_VAR|_KEY|_NAME)?=["']?[A-Z_][A-Z0-9_]*["']?$`)
	// reference matches what stands for a value, or says where one is.
	reference = pattern.Lazy(`^(\$[({]|\$[A-Za-z_]+$|\$[A-Z_][A-Z0-9_]*$|[{\[<=…]|%\w$|\*+$|\.\.\.|[~.]*/\w+/|[~.]+/)` +
		`|^(?i:true|false|yes|no|on|off|null|nil|none|string|str)$`)
	// describes matches what a sentence says of a password, where it does not give one.
	describes = pattern.Lazy(
		`(?i)^(\pL{1,5}|\pL*(ed|ing|ly|ble|al|ent|ant|ive|ory|ect|ure|id|tion|ss)|hidden|strong|unique|always|unknown|written)$`,
	)
	wordStart = pattern.Lazy(`([a-z0-9])([A-Z])`)
)

// findSecrets returns where a text's own shape shows a secret, in order and with no overlap.
func findSecrets(text string) []span {
	if len(text) < minSecretLength {
		return nil
	}
	spans := labelledSecrets(text)
	for _, match := range shapes().FindAllStringSubmatchIndex(text, -1) {
		group := 2 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
		found := span{start: match[group], end: match[group+1]}
		if !reference().MatchString(found.in(text)) {
			spans = append(spans, found)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, found := range spans {
		if last := len(merged) - 1; last >= 0 && found.start < merged[last].end {
			merged[last].end = max(merged[last].end, found.end)
		} else {
			merged = append(merged, found)
		}
	}
	return merged
}

func replaceSpans(text string, spans []span, standIn func(span) string) string {
	var result strings.Builder
	done := 0
	for _, found := range spans {
		result.WriteString(text[done:found.start] + standIn(found))
		done = found.end
	}
	return result.String() + text[done:]
}

// asVariable spells apiKey, --api-key and X.Api-Key as variables are spelt.
func asVariable(name string) string {
	name = wordStart().ReplaceAllString(strings.TrimLeft(name, "-"), "${1}_$2")
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
}

// labelled is a name and its value, as a text has them.
type labelled struct {
	label, joint, value string
	quoted              bool
	// inQuery is true in a URL's query, and last where the value ends its line or its quotation.
	inQuery, last bool
}

func labelledSecrets(text string) (spans []span) {
	if !mayHaveLabel().MatchString(text) {
		return nil
	}
	for _, match := range label().FindAllStringSubmatchIndex(text, -1) {
		l := labelled{label: text[match[2]:match[3]], joint: text[match[4]:match[5]]}
		l.inQuery = strings.HasSuffix(text[:match[0]], "?") || strings.HasSuffix(text[:match[0]], "&")
		found := span{name: asVariable(l.label[strings.LastIndex(l.label, ".")+1:])}
		found.start, found.end, l.quoted = valueAt(text, match[1], strings.HasSuffix(found.name, "COOKIE"))
		l.value = found.in(text)
		l.last = found.end == len(text) || strings.ContainsRune("\r\n\"'\\", rune(text[found.end]))
		if l.isSecret() {
			spans = append(spans, found)
		}
	}
	return spans
}

// maxValue bounds the search for a value's end.
const maxValue = 16 << 10

// valueAt finds the value that begins at an offset, without its quotes or a scheme such as Bearer.
func valueAt(text string, start int, wholeLine bool) (from, to int, quoted bool) {
	quote := opening().FindString(text[start:min(len(text), start+8)])
	start += len(quote)
	kind := scheme().FindString(text[start:min(len(text), start+16)])
	start += len(kind)
	rest, _, _ := strings.Cut(text[start:min(len(text), start+maxValue)], "\n")
	if quote != "" {
		return start, start + closingQuote(rest, quote), true
	}
	ending := bareEnd()
	if wholeLine {
		ending = lineEnd()
	}
	if end := ending.FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	return start, start + len(rest), false
}

func closingQuote(text, quote string) int {
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], quote) {
			return at
		}
		if quote == `"` && text[at] == '\\' {
			at++
		}
	}
	return len(text)
}

func (l labelled) isSecret() bool {
	name := asVariable(l.label)
	if l.value == "" || reference().MatchString(l.value) || namesVariable().MatchString(name+"="+l.value) {
		return false
	}
	password := passwordName().MatchString(name)
	strong := password || l.isStrong(name)
	switch {
	case !password && harmless().MatchString(name+"="+l.value):
		return false
	case !strong:
		return weakName().MatchString(name) && looksRandom(l.value) && l.isExact()
	case l.isExact():
		return true
	case strings.ContainsAny(l.joint, ":="):
		return l.isSetting(name)
	case strings.Contains(l.joint, ","):
		return false
	}
	isGiven := strings.TrimSpace(l.joint) == "is" && !describes().MatchString(l.value)
	return looksRandom(l.value) || password && (l.quoted || isGiven)
}

// isSetting tells a value in YAML or in a header from the rest of a sentence, or from code.
func (l labelled) isSetting(name string) bool {
	if strings.ContainsAny(l.value, "([") {
		return false
	}
	if passwordName().MatchString(name) {
		return l.last || !describes().MatchString(l.value)
	}
	return !isPlainWord(l.value) || l.last && (strings.Contains(name, "_") || name == "AUTHORIZATION")
}

func (l labelled) isStrong(name string) bool {
	isVariable := l.label == name && strings.Contains(name, "_") && strings.Contains(l.joint, "=")
	return strongName().MatchString(name) || isVariable && secretName().MatchString(name) || l.inQuery && weakName().MatchString(name)
}

// isExact reports whether the text surely gives the name that value. A random one is taken to be given.
func (l labelled) isExact() bool {
	if strings.HasPrefix(l.label, "-") {
		return !strings.HasPrefix(l.value, "-") && !strings.HasPrefix(l.label, "--no-")
	}
	if strings.Contains(l.joint, ",") {
		return false
	}
	return l.joint == "=" || l.quoted && strings.ContainsAny(l.joint, ":=") || looksRandom(l.value)
}

// looksRandom reports whether a value has letters and digits, as keys have and words have not.
func looksRandom(value string) bool {
	return len(value) > minSecretLength && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) &&
		!strings.ContainsAny(value, " (")
}

func isPlainWord(value string) bool {
	const longestWord = 15
	return len(value) <= longestWord && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
}

// SecretsIn returns the secrets that a text's own shape shows, and that are no ordinary words elsewhere.
func SecretsIn(text string) []string { return telling(text, findSecrets(text)) }

func telling(text string, spans []span) (values []string) {
	for _, found := range spans {
		if value := found.in(text); !isPlainWord(value) {
			values = append(values, value)
		}
	}
	return values
}
