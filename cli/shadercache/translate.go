package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shadercache/cli/dump"
	"shadercache/coordinator/wire"
	"shadercache/translator"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

// A translation is what translate --json prints.
type translation struct {
	Shader     contract.ID       `json:"shader"`
	Profile    string            `json:"profile"`
	Module     contract.ID       `json:"module,omitzero"`
	Reflection json.RawMessage   `json:"reflection,omitempty"`
	Text       string            `json:"text,omitempty"`
	Refusal    *contract.Refusal `json:"refusal,omitempty"`
}

// An emitter returns one form of a shader, and notes in t what --json says of it.
type emitter func(t *translation, s *contract.Shader, p *contract.Profile) ([]byte, error)

var emitters = map[string]emitter{
	"spirv":           emitSPIRV,
	"reflection":      reflectionOf(emitSPIRV),
	"wgsl":            emitWGSL,
	"wgsl-reflection": reflectionOf(emitWGSL),
	"ir":              emitText((*translator.Translator).IR),
	"asm":             emitText(disassemble),
}

func emitSPIRV(t *translation, s *contract.Shader, p *contract.Profile) ([]byte, error) {
	result, err := new(translator.Translator).Translate(s, p)
	if err != nil {
		return nil, err
	}
	t.Module = contract.Sum(result.SPIRV)
	t.Reflection, err = json.Marshal(&result.Reflection)
	return result.SPIRV, err
}

func emitWGSL(t *translation, s *contract.Shader, _ *contract.Profile) ([]byte, error) {
	module, err := new(translator.Translator).WGSL(s)
	if err != nil {
		return nil, err
	}
	t.Module, t.Text = contract.Sum([]byte(module.Source)), module.Source
	t.Reflection, err = json.Marshal(&module.Reflection)
	return []byte(module.Source), err
}

func reflectionOf(module emitter) emitter {
	return func(t *translation, s *contract.Shader, p *contract.Profile) ([]byte, error) {
		if _, err := module(t, s, p); err != nil {
			return nil, err
		}
		text, err := json.MarshalIndent(t.Reflection, "", "  ")
		return append(text, '\n'), err
	}
}

func emitText(write func(*translator.Translator, *contract.Shader, *contract.Profile) (string, error)) emitter {
	return func(t *translation, s *contract.Shader, p *contract.Profile) (_ []byte, err error) {
		t.Text, err = write(new(translator.Translator), s, p)
		return []byte(t.Text), err
	}
}

func disassemble(_ *translator.Translator, s *contract.Shader, _ *contract.Profile) (string, error) {
	return translator.Disassemble(s)
}

type translateFlags struct {
	out, emit, shader, profile, game string
	console                          consoleFlags
}

func (f *translateFlags) isForWebGPU() bool { return strings.HasPrefix(f.emit, "wgsl") }

func (a *app) translateCommand() *cobra.Command {
	var f translateFlags
	forms := strings.Join(slices.Sorted(maps.Keys(emitters)), ", ")
	command := &cobra.Command{
		Use:   "translate FILE",
		Short: "Translate one shader, with no service and no data folder",
		Example: `  shadercache translate water.dxbc -o water.spv
  shadercache translate water.dxbc --emit asm
  shadercache translate water.dxbc --emit wgsl --json > water.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if emitters[f.emit] == nil {
				return usageError("--emit is one of %s", forms)
			}
			if f.isForWebGPU() && command.Flags().Changed("profile") {
				return usageError("--emit %s takes no --profile: profiles are for Vulkan", f.emit)
			}
			if f.profile, err = a.oneProfile(command.Flags()); err != nil {
				return err
			}
			return a.translate(command.Context(), &f, args[0])
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.out, "out", "o", "", "`FILE` to write (default: standard output)")
	flags.StringVar(&f.emit, "emit", "spirv", "`FORM` to write: "+forms)
	flags.StringVar(&f.shader, "shader", "", "of several shaders in the file, the one whose id starts with this `PREFIX`")
	flags.StringVar(&f.game, "game", "", "apply the config's fixes for the game of this `NAME`, besides those for every game")
	addProfileFlag(flags, "`PROFILE` to translate for (default vulkan1.3)")
	f.console.add(flags)
	return command
}

func (a *app) translate(ctx context.Context, f *translateFlags, path string) error {
	profile, err := a.settings.FindProfile(cmp.Or(f.profile, contract.DefaultProfile))
	if f.isForWebGPU() {
		profile = wgsl.Profile()
	} else if err != nil {
		return exitError{err, exitUsage}
	}
	if f.emit == "spirv" && f.out == "" && !a.settings.JSON && isTerminal(a.stdout) {
		return usageError("SPIR-V is binary: give -o FILE, or --emit a form that is text")
	}
	if f.game != "" && len(a.settings.Fixes.For(f.game)) == len(a.settings.Fixes.For("")) {
		a.progress.note("warning: no fix names the game %q", f.game)
	}
	shader, err := f.find(ctx, a, path)
	if err != nil {
		return err
	}
	t := translation{Shader: contract.Sum(shader.Code), Profile: profile.Name}
	output, err := f.produce(&t, &shader.Shader, &profile, a.settings.Fixes)
	if err != nil {
		if errors.As(err, &t.Refusal) {
			err = errors.Join(err, show(a, t, func(io.Writer) {}))
		}
		return fmt.Errorf("%s: %w", shader.Place(), err)
	}
	switch {
	case f.out != "" && f.out != dump.Stdin:
		err = os.WriteFile(f.out, output, 0o666)
	case !a.settings.JSON:
		_, err = a.stdout.Write(output)
	}
	if err != nil {
		return err
	}
	return show(a, t, func(io.Writer) {})
}

// produce lets a blocked shader be disassembled, since that is how its bug is found.
func (f *translateFlags) produce(t *translation, s *contract.Shader, p *contract.Profile, fixes wire.Fixes) ([]byte, error) {
	treatments := fixes.For(f.game).Treatments()
	treatment := treatments.Of(t.Shader)
	if refusal := treatment.Refusal(); refusal != nil && f.emit != "asm" {
		return nil, refusal
	}
	s.Quirks = treatment.Quirks
	return emitters[f.emit](t, s, p)
}

// find returns the file's only shader, or the only one that --shader chooses.
func (f *translateFlags) find(ctx context.Context, a *app, path string) (*dump.Shader, error) {
	const mostListed = 20
	options, err := f.console.dumpOptions(a)
	if err != nil {
		return nil, err
	}
	var chosen *dump.Shader
	var choices []string
	seen := map[contract.ID]bool{}
	stage := options.Console.Stage
	stats, err := dump.Read(ctx, path, options, func(s *dump.Shader) error {
		id := contract.Sum(s.Code)
		if !strings.HasPrefix(id.String(), strings.ToLower(f.shader)) {
			return nil
		}
		// A PS5 program may stand for two stages, of which --stage chooses one.
		if chosen == nil || chosen.Stage != stage && s.Stage == stage {
			chosen = new(*s)
			chosen.Code, chosen.State = bytes.Clone(s.Code), bytes.Clone(s.State)
		}
		if !seen[id] && len(choices) < mostListed {
			choices = append(choices, fmt.Sprintf("\n  %.12s  %s", id, s.Place()))
		}
		seen[id] = true
		return nil
	})
	var unread []wire.Unread
	for _, left := range stats.Games {
		unread = append(unread, left.Unread...)
	}
	switch {
	case err != nil:
		return nil, err
	case chosen == nil && f.shader != "":
		return nil, fmt.Errorf("%s holds no shader whose id starts with %s", path, f.shader)
	case chosen == nil && len(unread) > 0:
		return nil, fmt.Errorf("not read: %s: %s", unread[0].File, unread[0].Cause)
	case chosen == nil:
		return nil, fmt.Errorf("%s holds no shader; for raw console code, give --isa and --stage", path)
	case len(seen) > 1:
		return nil, usageError("%s holds %s; choose one with --shader ID, or submit it:%s", path, count(len(seen), "shader"), strings.Join(choices, ""))
	}
	return chosen, nil
}
