package settings

import (
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/muster-app/muster/app/config"
)

func TestValuesAreReadBackAsTyped(t *testing.T) {
	typed := map[string]string{
		"agent": "codex", "stall_after": "1h", "adopt": "false", "terminal": `'my term' -e`, "max_age_days": "0.5", "revive_at_once": "12",
		"continue_message": "Say \"go\" \\ # on\nagent = 'x'",
	}
	text, err := Changes{Values: typed}.apply("")
	conf := config.Default()
	if _, decodeErr := toml.Decode(text, &conf); err != nil || decodeErr != nil {
		t.Fatal(err, decodeErr)
	}
	for _, field := range fieldsOf(conf) {
		if want, set := typed[field.Key]; set && field.Value != want {
			t.Errorf("%s is %q, want %q", field.Key, field.Value, want)
		}
	}
}

func TestABadValueIsRefusedByName(t *testing.T) {
	for key, c := range map[string][2]string{
		"stall_after": {"5", "Stalled after: 5 is not a length of time"}, "revive_at_once": {"0", "Start at once: 0 is not a whole number"},
		"agent": {"clawed", "not a known agent"}, "max_age_days": {"NaN", "not a number of days"}, "codev_dir": {"x", "not a setting"},
	} {
		if _, err := (Changes{Values: map[string]string{key: c[0]}}).apply(""); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s = %s gave %v, want %q", key, c[0], err, c[1])
		}
	}
}
