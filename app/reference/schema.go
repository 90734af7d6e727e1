package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// object is a part of the OpenAPI document.
type object = map[string]any

// schemas turns Go's types into OpenAPI's, as encoding/json treats them. The libraries for this read no comments.
type schemas struct {
	comments comments
	// named are the components, by their Go names.
	named object
}

// values are those of the types that have only a few.
var values = map[reflect.Type]any{
	reflect.TypeFor[action.Code](): slices.Sorted(maps.Keys(action.Codes())),
	reflect.TypeFor[builder.AttentionKind](): []builder.AttentionKind{
		builder.AsksPermission, builder.AsksQuestion, builder.AtDialog, builder.AtGate,
		builder.HasError, builder.IsInterrupted, builder.IsStalled, builder.IsUnread,
	},
	reflect.TypeFor[builder.ReviveState](): []builder.ReviveState{
		builder.Queued, builder.Starting, builder.Recovered, builder.Failed, builder.Paused, builder.Cancelled,
	},
	// A leftover that has been restored has no status.
	reflect.TypeFor[builder.Status](): []builder.Status{
		builder.Working, builder.Waiting, builder.Idle, builder.Stalled, builder.Stopped, builder.Unknown, "",
	},
}

func (s schemas) of(t reflect.Type) object {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case values[t] != nil:
		return object{"type": "string", "enum": values[t]}
	case kind == reflect.Pointer:
		return s.of(t.Elem())
	case kind == reflect.Struct && t.Name() != "":
		return s.reference(t)
	case kind == reflect.Struct:
		return s.reply(t)
	case kind == reflect.Slice, kind == reflect.Array:
		return object{"type": "array", "nullable": true, "items": s.of(t.Elem())}
	case kind == reflect.Map:
		return object{"type": "object", "nullable": true, "additionalProperties": s.of(t.Elem())}
	}
	return object{"type": scalar(t)}
}

func scalar(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt(), zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "number"
	}
	return "string"
}

func (s schemas) reference(t reflect.Type) object {
	name := t.String()
	if _, known := s.named[name]; !known {
		s.named[name] = nil // a type may hold itself
		s.named[name] = s.reply(t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

// reply is a struct as Muster writes it.
func (s schemas) reply(t reflect.Type) object {
	properties, always := s.properties(t)
	schema := object{"type": "object", "properties": properties}
	if len(always) > 0 {
		schema["required"] = always
	}
	return schema
}

// request is a struct as an action reads it: any field may be left out, and no other is taken.
func (s schemas) request(t reflect.Type) object {
	properties, _ := s.properties(t)
	properties[action.MachineField] = object{"type": "string", "description": "The machine to ask. Without it, this one is asked."}
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func (s schemas) properties(t reflect.Type) (properties object, always []string) {
	properties = object{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		schema := s.of(field.Type)
		// Nothing may stand beside a reference.
		if comment := s.comments.of(t, field, "json"); comment != "" && schema["$ref"] == nil {
			schema["description"] = comment
		}
		properties[name] = schema
		if options == "" {
			always = append(always, name)
		}
	}
	return properties, always
}
