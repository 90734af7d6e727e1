package styled

import (
	"reflect"
	"testing"
)

func TestAStyleLastsUntilItIsChangedAndALinkIsItsText(t *testing.T) {
	red := Style{Fore: "#ff0000", Bold: true}
	got := Parse("a\x1b[1;38;2;255;0;0mb\n\nc\x1b[22;48;5;231;4:3md\x1b[m\x1b]8;;http://x\x1b\\e\x1b]8;;\x1b\\\x1b[38;5m\n")
	want := [][]Run{
		{{Text: "a"}, {"b", red}},
		{},
		{{"c", red}, {"d", Style{Fore: "#ff0000", Back: "#ffffff", Underline: true}}, {Text: "e"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v", got)
	}
}
