package warm

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"shadercache/translator/contract"
)

// A ledger remembers outcomes for one driver and one place of its disk cache. It is a folder:
//
//	outcomes     a line for each pipeline; it only grows, so several commands may add to it at once
//	folders      the driver's cache folders in which we have left an empty file, the witness
//	file-DIGEST  the result for a whole file, which spares reading either
//
// When a witness is gone, so is the driver's cache, and the ledger starts again.
type ledger struct {
	dir     string
	folders []string // where witnesses belong
	// terms is what a skip or a failure depends on beside the driver: our limits and our build.
	terms string
	// compiled stands for the compiled cache, whose pipelines have no line in outcomes.
	compiled string

	file     *os.File
	outcomes map[digest]Outcome
	err      error // the first failure to write
}

type digest [16]byte

func digestOf(parts ...string) digest {
	sum := contract.Sum([]byte(strings.Join(parts, "\x00")))
	return digest(sum[:])
}

// openLedger keeps the ledger in the user's cache folder, as drivers do.
func (p *Pool) openLedger() (*ledger, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	o := &p.options
	l := &ledger{folders: p.cacheFolders(), terms: fmt.Sprint(o.Timeout, o.Memory, o.Validate, programBuild(o.Program))}
	if o.Compiled != nil {
		l.compiled = fmt.Sprintf("%x", o.Compiled.stamp)
	}
	identity := append([]string{fmt.Sprint(p.Device)}, l.folders...)
	for _, name := range driverVariables {
		identity = append(identity, o.getenv(name))
	}
	l.dir = filepath.Join(userCache, "shadercache", "warm", fmt.Sprintf("%x", digestOf(identity...)))
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	return l, l.checkWitnesses()
}

func programBuild(program string) string {
	path, err := os.Executable()
	if program != "" {
		path, err = exec.LookPath(program)
	}
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// checkWitnesses empties the ledger if a witness is gone, and puts one in each folder that is new.
func (l *ledger) checkWitnesses() error {
	lock := flock.New(l.dir + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	list := filepath.Join(l.dir, "folders")
	var witnessed []string
	if text, err := os.ReadFile(list); err == nil {
		_ = json.Unmarshal(text, &witnessed) // a cut list names nothing, and is emptied below
	}
	witness := func(folder string) string { return filepath.Join(folder, "shadercache-"+filepath.Base(l.dir)) }
	gone := func(folder string) bool {
		_, err := os.Stat(witness(folder))
		return errors.Is(err, fs.ErrNotExist)
	}
	if witnessed == nil || slices.ContainsFunc(witnessed, gone) {
		if err := cmp.Or(os.RemoveAll(l.dir), os.Mkdir(l.dir, 0o700)); err != nil {
			return err
		}
		witnessed = nil
	}
	all := append([]string{}, witnessed...)
	for _, folder := range l.folders {
		if !slices.Contains(witnessed, folder) && os.WriteFile(witness(folder), nil, 0o600) == nil {
			all = append(all, folder)
		}
	}
	if witnessed != nil && len(all) == len(witnessed) {
		return nil
	}
	return writeJSON(list, all)
}

func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// load reads the outcomes, and opens their file for more.
func (l *ledger) load() (err error) {
	l.file, err = os.OpenFile(filepath.Join(l.dir, "outcomes"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(l.file)
	l.outcomes = map[digest]Outcome{}
	for line := range bytes.Lines(text) {
		var key digest
		var outcome Outcome
		if parseOutcome(line, &key, &outcome) {
			l.outcomes[key] = outcome
		}
	}
	return err
}

// lookUp returns the outcome of an earlier try that another would only repeat.
func (l *ledger) lookUp(id contract.ID) (Outcome, bool) {
	outcome, ok := l.outcomes[l.key(id, Built)]
	if !ok {
		outcome, ok = l.outcomes[l.key(id, Failed)]
	}
	return outcome, ok
}

func (l *ledger) key(id contract.ID, verdict Verdict) digest {
	if verdict == Built {
		return digest(id[:])
	}
	return digestOf(string(id[:]), l.terms)
}

// add starts its line with the newline, so that one cut by a full disk spoils no other.
func (l *ledger) add(id contract.ID, outcome Outcome) {
	key := l.key(id, outcome.Verdict)
	if _, listed := l.outcomes[key]; listed || l.err != nil {
		return
	}
	_, l.err = fmt.Fprintf(l.file, "\n%x %s %q", key, outcome.Verdict, outcome.Reason)
}

func parseOutcome(line []byte, key *digest, outcome *Outcome) bool {
	fields := strings.SplitN(strings.TrimSpace(string(line)), " ", 3)
	if len(fields) != 3 || len(fields[0]) != hex.EncodedLen(len(key)) {
		return false
	}
	_, keyErr := hex.Decode(key[:], []byte(fields[0]))
	reason, reasonErr := strconv.Unquote(fields[2])
	*outcome = Outcome{Verdict: Verdict(fields[1]), Reason: reason}
	return keyErr == nil && reasonErr == nil
}

// A settled file has an outcome in the ledger for each of its pipelines.
type settled struct {
	Stamp, Terms, Compiled string
	Result                 Result
}

func (l *ledger) settledPath(name string) string {
	return filepath.Join(l.dir, fmt.Sprintf("file-%x", digestOf(name)))
}

// recall returns what a run on a file would find, if that is nothing new.
func (l *ledger) recall(name, stamp string) (*Result, bool) {
	var s settled
	text, err := os.ReadFile(l.settledPath(name))
	if err != nil || json.Unmarshal(text, &s) != nil {
		return nil, false
	}
	return &s.Result, s.Stamp == stamp && s.Terms == l.terms && s.Compiled == l.compiled
}

func (l *ledger) settle(name, stamp string, result Result) {
	result.AlreadyBuilt += result.Built
	result.Built, result.Compiled, result.LeftOut = 0, 0, 0
	l.err = cmp.Or(l.err, writeJSON(l.settledPath(name), settled{stamp, l.terms, l.compiled, result}))
}

// close also witnesses the folders that the driver made meanwhile.
func (l *ledger) close() error { return cmp.Or(l.err, l.file.Close(), l.checkWitnesses()) }
