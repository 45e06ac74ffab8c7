//go:build !linux

package durable

import "os"

func createUnnamed(string) (file *os.File, link func() error) { return nil, nil }
