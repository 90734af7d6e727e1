package config

import (
	"reflect"
	"testing"
)

func FuzzConfig(f *testing.F) {
	f.Add("agent = 'a'\nterminal = \"kitty --one 'two words'\"\nmax_age_day = 3\n[histroy]\nlimit = 1\n[agents.x]\nstrat = []\n" +
		"[agents.x.y.z]\n[[t]]\n")
	f.Fuzz(func(t *testing.T, text string) {
		var conf Config
		meta, err := decodeText("f", text, &conf)
		if err != nil {
			return
		}
		if warnings := unknownKeys("f", meta.Undecoded(), reflect.TypeFor[Config]()); len(warnings) > maxWarnings ||
			len(warnings) == 0 && len(meta.Undecoded()) > 0 {
			t.Fatalf("%v gave %q", meta.Undecoded(), warnings)
		}
		if conf.MaxAgeDays < 0 || conf.ReviveAtOnce > maxCount || conf.StallAfter < 0 {
			t.Fatalf("it took %+v", conf)
		}
	})
}
