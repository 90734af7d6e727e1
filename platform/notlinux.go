//go:build !linux

package platform

// AdoptOrphans does nothing: only Linux lets a process take in what its descendants leave behind.
func AdoptOrphans() {}

// ReplacedProgram returns "": only Linux keeps a way to a program that has been replaced.
func ReplacedProgram(int, string) string { return "" }

// RaiseTerminal is false: no window is found, so another is opened.
func RaiseTerminal(string) bool { return false }
