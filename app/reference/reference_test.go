package main

import (
	"os"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/muster-app/muster/app/base/expect"
)

func TestTheGeneratedDocumentsAreCurrent(t *testing.T) {
	files, err := generate("../..")
	expect.OK(t, err)
	for path, want := range files {
		got, err := os.ReadFile(path)
		expect.OK(t, err)
		if string(got) != string(want) {
			t.Errorf("%s is out of date; run `make docs`", path)
		}
	}
}

func TestTheOpenAPIFileIsValid(t *testing.T) {
	description, err := openapi3.NewLoader().LoadFromFile("../../docs/openapi.yaml")
	expect.OK(t, err)
	expect.OK(t, description.Validate(t.Context()))
}
