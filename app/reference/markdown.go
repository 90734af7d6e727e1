package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/cli"
	"github.com/muster-app/muster/app/config"
)

const head = `# Reference

This page lists every command, setting, action and error code. ` + "`make docs`" + ` generates it from the program.
`

func markdown(comments comments) []byte {
	var out bytes.Buffer
	fmt.Fprint(&out, head)

	fmt.Fprint(&out, "\n## Commands\n\nThe [guide](guide.md) shows how they work together.\n")
	writeCommand(&out, cli.Root())

	fmt.Fprint(&out, "\n## Settings\n\nThese are the keys of [config.toml](configuration.md#configtoml).\n")
	fmt.Fprint(&out, "\n| Key | Default | Meaning |\n| --- | --- | --- |\n")
	writeSettings(&out, comments, "", reflect.ValueOf(config.Default()))

	fmt.Fprint(&out, "\n## Actions\n\nThe [API](api.md#actions) serves these, and [openapi.yaml](openapi.yaml) has their fields.\n")
	fmt.Fprint(&out, "\n| Name | What it does |\n| --- | --- |\n")
	actions := app.Actions()
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		fmt.Fprintf(&out, "| `%s` | %s |\n", name, actions[name].Description)
	}

	fmt.Fprint(&out, "\n## Error codes\n\nAn action's error has one of these as its `code`.\n\n| Code | Meaning |\n| --- | --- |\n")
	codes := action.Codes()
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		fmt.Fprintf(&out, "| `%s` | %s |\n", code, codes[code])
	}
	return out.Bytes()
}

func writeCommand(out io.Writer, command *cobra.Command) {
	usage := command.Use
	if command.HasParent() {
		usage = command.Parent().CommandPath() + " " + usage
	}
	fmt.Fprintf(out, "\n### `%s`\n\n%s.\n", usage, strings.TrimSuffix(command.Short, "."))
	if flags := command.LocalFlags().FlagUsages(); flags != "" {
		fmt.Fprintf(out, "\n```\n%s```\n", flags)
	}
	for _, member := range command.Commands() {
		if member.IsAvailableCommand() {
			writeCommand(out, member)
		}
	}
}

func writeSettings(out io.Writer, comments comments, table string, settings reflect.Value) {
	for field, value := range settings.Fields() {
		key := field.Tag.Get("toml")
		if value.Kind() == reflect.Struct {
			writeSettings(out, comments, " in `["+key+"]`", value)
			continue
		}
		fmt.Fprintf(out, "| `%s`%s | %s | %s |\n", key, table, spell(value), comments.of(settings.Type(), field, "toml"))
	}
}

// spell writes a default as it would stand in the file.
func spell(value reflect.Value) string {
	if length, isDuration := value.Interface().(config.Duration); isDuration && length != 0 {
		return fmt.Sprintf("`%q`", time.Duration(length))
	}
	switch {
	case value.Kind() != reflect.Bool && value.IsZero():
		return "none"
	case value.Kind() == reflect.String:
		return fmt.Sprintf("`%q`", value)
	}
	return fmt.Sprintf("`%v`", value)
}
