package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

// comments are those of struct fields, by names such as "builder.Builder.Unread".
type comments map[string]string

func readComments(dir string) (comments, error) {
	all := comments{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, isType := node.(*ast.TypeSpec); isType {
				all.add(file.Name.Name+"."+spec.Name.Name, spec.Type)
			}
		}
		return nil
	})
	return all, err
}

func (c comments) add(owner string, definition ast.Expr) {
	structure, isStruct := definition.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			c[owner+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
		}
	}
}

var capitalized = regexp.MustCompile(`\b[A-Z]\w+`)

// of returns a field's comment, in which its struct's fields have the names that a tag, such as json, gives them.
func (c comments) of(owner reflect.Type, field reflect.StructField, tag string) string {
	if len(field.Index) > 1 {
		owner = owner.FieldByIndex(field.Index[:len(field.Index)-1]).Type
	}
	return capitalized.ReplaceAllStringFunc(c[owner.String()+"."+field.Name], func(word string) string {
		named, isField := owner.FieldByName(word)
		if name, _, _ := strings.Cut(named.Tag.Get(tag), ","); isField && name != "" && name != "-" {
			return "`" + name + "`"
		}
		return word
	})
}
