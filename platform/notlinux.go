//go:build !linux

package platform

// AdoptOrphans does nothing: only Linux lets a process take in what its descendants leave behind.
func AdoptOrphans() {}

// ReplacedProgram returns "": only Linux keeps a way to a program that has been replaced.
func ReplacedProgram(int, string) string { return "" }

// RaiseTerminal is false: no window is found, so another is opened.
func RaiseTerminal(string) bool { return false }

// Births knows of no new processes: only Linux says which pid it gave out last. The table takes one call here.
type Births struct{}

// Next always says that it cannot tell.
func (*Births) Next() (born []ProcessInfo, known bool) { return nil, false }
