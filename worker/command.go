package worker

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/cachefile"
	"shadercache/storage/spvcheck"
	"shadercache/translator/contract"
)

// The names in a command's working folder. They are relative, so that no path of the
// worker gets into its output or its messages.
const (
	inputName  = "shader"
	stateName  = "state"
	outputDir  = "out"
	moduleName = "shader.spv"
)

const (
	defaultMemory  = 2 << 30
	defaultOutput  = 16 << 20
	maxOutputFiles = 64
	// A shell gives these and higher statuses for a program that it could not run or that was killed.
	firstShellStatus = 126
)

// A Command is an external translator, as a worker's own config describes it.
type Command struct {
	Name string // of its profile
	// Args are the program and its arguments, with {input}, {output}, {outdir}, {state},
	// {isa} and {stage} replaced for each shader.
	Args []string
	// VersionArgs is a second command, whose output changes when the translator's does.
	VersionArgs []string
	Naming      string

	Timeout        time.Duration
	Memory, Output int64 // bytes

	profile wire.Profile
}

// Prepare finds the program and works out its identity, which covers the program's
// bytes, the arguments, any argument that is a file, the output of VersionArgs, and the limits
// on memory and output.
func (c *Command) Prepare(ctx context.Context) error {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Memory, c.Output = cmp.Or(c.Memory, defaultMemory), cmp.Or(c.Output, defaultOutput)
	program, err := exec.LookPath(c.Args[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err = cmp.Or(prepareToRun(), err); err != nil {
		return err
	}
	c.Args = slices.Concat([]string{program}, c.Args[1:])

	// A command that meets a limit may exit like one that refuses the shader, and say anything or
	// nothing. Its results therefore hold only for the limits that it ran under.
	identity := sha256.New()
	fmt.Fprintf(identity, "memory %d output %d", c.Memory, c.Output)
	for _, arg := range c.Args {
		// A file counts by its bytes and not its path, which may differ between workers.
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && filepath.IsAbs(arg) {
			content, err := os.ReadFile(arg)
			if err != nil {
				return err
			}
			arg = contract.Sum(content).String()
		}
		fmt.Fprintf(identity, "%q", arg)
	}
	if len(c.VersionArgs) > 0 {
		ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
		defer cancel()
		if _, err := exec.LookPath(c.VersionArgs[0]); err != nil {
			return fmt.Errorf("its version command: %w", err)
		}
		version := process{args: c.VersionArgs, stdout: identity, stderr: identity}
		if err := version.run(ctx); err != nil {
			return fmt.Errorf("its version command: %w", err)
		}
	}
	c.profile = wire.Profile{
		Profile:  contract.Profile{Name: c.Name},
		External: &wire.External{Program: filepath.Base(program), Identity: contract.ID(identity.Sum(nil)), Naming: c.Naming},
	}
	return nil
}

func (c *Command) translate(ctx context.Context, s *seat, shader *contract.Shader) (outcome, error) {
	dir, err := os.MkdirTemp("", "shadercache-command-")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir)
	disk := watchDisk(dir)
	o, err := c.translateIn(ctx, dir, s, shader)
	if full := disk.check(); full != nil && err == nil {
		return outcome{failure: full.Error()}, nil
	}
	return o, err
}

func (c *Command) translateIn(ctx context.Context, dir string, s *seat, shader *contract.Shader) (outcome, error) {
	err := errors.Join(
		os.Mkdir(filepath.Join(dir, outputDir), 0o700),
		os.WriteFile(filepath.Join(dir, inputName), shader.Code, 0o600),
		os.WriteFile(filepath.Join(dir, stateName), shader.State, 0o600),
	)
	if err != nil {
		return outcome{}, err
	}
	if o, err := c.run(ctx, dir, shader); err != nil || o.refusal != nil || o.failure != "" {
		return o, err
	}

	files, err := c.collect(filepath.Join(dir, outputDir))
	if err != nil {
		return outcome{failure: fmt.Sprintf("the output of %s: %v", c.profile.External.Program, err)}, nil
	}
	i := slices.IndexFunc(files, func(f cachefile.File) bool { return f.Name == moduleName })
	if i < 0 {
		return outcome{failure: c.profile.External.Program + " succeeded but wrote no SPIR-V to {output}"}, nil
	}
	module := files[i].Data
	if err := spvcheck.Check(module); err != nil {
		return outcome{failure: fmt.Sprintf("%s succeeded but {output} is not a whole SPIR-V module: %v", c.profile.External.Program, err)}, nil
	}
	if s.scratch, err = json.Marshal(wire.Foreign{Aliases: wire.Aliases(shader.Code), Files: slices.Delete(files, i, i+1)}); err != nil {
		return outcome{}, err
	}
	return s.keep(module), nil
}

// run returns an empty outcome if the command succeeded. An ordinary exit status is the
// command's verdict on the shader, unless it says that the machine ran short; any other end may
// not happen again.
func (c *Command) run(ctx context.Context, dir string, shader *contract.Shader) (outcome, error) {
	replacer := strings.NewReplacer(
		"{input}", inputName, "{state}", stateName, "{outdir}", outputDir, "{output}", outputDir+"/"+moduleName,
		"{isa}", shader.ISA.String(), "{stage}", shader.Stage.String(),
	)
	args := slices.Clone(c.Args)
	for i := range args[1:] {
		args[i+1] = replacer.Replace(args[i+1])
	}
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	var said messages
	p := process{args: args, dir: dir, stderr: &said}
	p.limits = &limits{memory: c.Memory, fileSize: c.Output, cpuTime: 10 * (c.Timeout + time.Second)}
	err := p.run(limited)

	program := c.profile.External.Program
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || ctx.Err() != nil:
		return outcome{}, ctx.Err()
	case limited.Err() != nil:
		return outcome{failure: fmt.Sprintf("%s took longer than %v", program, c.Timeout)}, nil
	case !exited:
		return outcome{}, err
	}
	reason := fmt.Sprintf("%s ended with %v", program, exit)
	if line := said.shortage(); line != nil {
		return outcome{failure: fmt.Sprintf("%s: %s", reason, bytes.TrimSpace(line))}, nil
	}
	if start := bytes.TrimSpace(said.head); len(start) > 0 {
		reason += ": " + string(start)
	}
	if status := exit.ExitCode(); status < 0 || status >= firstShellStatus {
		return outcome{failure: reason}, nil
	}
	return outcome{refusal: contract.Refuse(contract.Unsupported, 0, "", "%s", shorten(reason))}, nil
}

// collect reads the plain files of a folder, within the limit on output.
func (c *Command) collect(dir string) ([]cachefile.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if len(entries) > maxOutputFiles {
		return nil, fmt.Errorf("it has over %d files", maxOutputFiles)
	}
	var files []cachefile.File
	room := c.Output
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		if info.Mode()&fs.ModeType != 0 {
			return nil, fmt.Errorf("%q is not a plain file", entry.Name())
		}
		if room -= info.Size(); room < 0 {
			return nil, fmt.Errorf("it has over %d bytes", c.Output)
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, cachefile.File{Name: entry.Name(), Data: data})
	}
	return files, nil
}
