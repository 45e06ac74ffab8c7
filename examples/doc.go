// Package examples holds dump.tar, a small dump to try shadercache on. It is assembled
// from the sources in the folder shaders.
package examples

//go:generate go test -run TestDumpIsCurrent -update
