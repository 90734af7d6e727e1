// Reference writes docs/openapi.yaml and docs/reference.md from the program's own declarations. Run it with `make docs`.
package main

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	files, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(name, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the documents of the checkout at root, by their paths.
func generate(root string) (map[string][]byte, error) {
	// Inside an architect, this would show as a flag's default.
	if err := os.Unsetenv("MUSTER_ARCHITECT"); err != nil {
		return nil, err
	}
	comments, err := readComments(filepath.Join(root, "app"))
	if err != nil {
		return nil, err
	}
	description, err := openAPI(comments)
	if err != nil {
		return nil, err
	}
	return map[string][]byte{
		filepath.Join(root, "docs", "openapi.yaml"): description,
		filepath.Join(root, "docs", "reference.md"): markdown(comments),
	}, nil
}
