package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"shadercache/translator/contract"
)

// A ledger lists the pipelines that have been built for one driver and one place of its disk
// cache. Its file is a run of digests that only grows, so several commands may add to it at once.
type ledger struct {
	file  *os.File
	built map[digest]bool
	err   error
}

type digest [16]byte

// cacheVariables move a driver's disk cache or switch it off.
var cacheVariables = []string{
	"MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_DISABLE", "MESA_DISK_CACHE_SINGLE_FILE", "MESA_DISK_CACHE_MULTI_FILE",
	"MESA_DISK_CACHE_DATABASE", "__GL_SHADER_DISK_CACHE", "__GL_SHADER_DISK_CACHE_PATH",
}

// openLedger keeps the list in the user's cache folder, as drivers do, so that emptying that
// empties both.
func openLedger(driver string, ignore bool) (*ledger, error) {
	for _, name := range cacheVariables {
		driver += "\x00" + os.Getenv(name)
	}
	dir, err := os.UserCacheDir()
	if dir = filepath.Join(dir, "shadercache", "warm"); err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	l := &ledger{built: map[digest]bool{}}
	path := filepath.Join(dir, fmt.Sprintf("%.32s", contract.Sum([]byte(driver))))
	if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(l.file)
	if err != nil {
		return nil, cmp.Or(err, l.close())
	}
	if cut := len(data) % len(digest{}); cut > 0 { // by a full disk; what follows must stay in step
		_, l.err = l.file.Write(make([]byte, len(digest{})-cut))
	}
	for d := range slices.Chunk(data, len(digest{})) {
		if len(d) == len(digest{}) {
			l.built[digest(d)] = !ignore
		}
	}
	return l, nil
}

func (l *ledger) has(id contract.ID) bool { return l.built[digest(id[:])] }

func (l *ledger) add(id contract.ID) {
	if _, listed := l.built[digest(id[:])]; !listed && l.err == nil {
		_, l.err = l.file.Write(id[:len(digest{})])
	}
}

func (l *ledger) close() error { return cmp.Or(l.err, l.file.Close()) }
