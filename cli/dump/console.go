package dump

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"shadercache/translator"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
	"shadercache/translator/front/amdgpu"
)

// ConsoleOptions say what a console shader's own files do not.
type ConsoleOptions struct {
	// ISA and Stage apply to raw code where nothing else settles them.
	ISA   contract.ISA
	Stage contract.Stage
	// State stands in for the state file beside each console shader.
	State *statefile.StateFile
	// AmongOthers says that a loose file is one of several dumps, as a shell's pattern names them.
	// A copy shader is then left to the geometry shaders beside it.
	AmongOthers bool
}

func (o *ConsoleOptions) namesRawCode() bool {
	return o.ISA != contract.ISAUnknown || o.Stage != contract.StageUnknown || o.State != nil
}

// consoleFiles holds console shaders back until the end of the dump, since a state file
// or a fetch shader may come after the shader that it belongs to.
type consoleFiles struct {
	heldShaders
	heldSiblings []heldData
	siblings     map[string]extent // by path in lower case, once the dump has been read
	loose        string            // the dump's path on disk, if it is one plain file
	translator   translator.Translator
}

type heldShaders struct {
	spool   spool
	shaders []heldShader
}

type heldShader struct {
	path        string
	offset      int64
	isa         contract.ISA
	stage       contract.Stage
	code, state extent
	likelihood  container.Likelihood
	raw         bool // the whole file, which is so far counted as skipped
	isPartner   bool // a copy shader, which goes with the geometry shaders beside it
}

var (
	shadPS4Name = regexp.MustCompile(`^(fs|vs|gs|es|hs|ls|cs)_0x[0-9a-f]+(_\d+)?(\.copy)?\.bin$`)
	kytyName    = regexp.MustCompile(`^\d+_new_shader_(vs|ps|cs|ms|ls|hs|ds)_(0x)?[0-9a-f]+\.bin$`)
	permutation = regexp.MustCompile(`_\d+$`)

	hardwareStages = map[string]contract.Stage{
		"vs": contract.Vertex, "es": contract.Vertex, "ls": contract.Vertex, "hs": contract.Hull, "ds": contract.Domain,
		"gs": contract.Geometry, "ms": contract.Geometry, "fs": contract.Pixel, "ps": contract.Pixel, "cs": contract.Compute,
	}
	stagesAfter = map[string]contract.Stage{"es": contract.Geometry, "ls": contract.Hull}
)

const fetchSuffix = ".fetch.bin"

// A dumpedName is what an emulator's name for a file says of the program.
type dumpedName struct {
	isa         contract.ISA
	stage, next contract.Stage
	isCopy      bool
}

// emulatorName reads the name that shadPS4 or KytyPS5 gives a dumped program.
func emulatorName(file string) dumpedName {
	name := strings.ToLower(path.Base(file))
	if m := shadPS4Name.FindStringSubmatch(name); m != nil && m[3] != "" {
		return dumpedName{isa: contract.GCN, stage: contract.Geometry, isCopy: true}
	} else if m != nil {
		return dumpedName{isa: contract.GCN, stage: hardwareStages[m[1]], next: stagesAfter[m[1]]}
	}
	if m := kytyName.FindStringSubmatch(name); m != nil {
		return dumpedName{isa: contract.RDNA2, stage: hardwareStages[m[1]], next: stagesAfter[m[1]]}
	}
	return dumpedName{}
}

// found passes on a shader that the scanner found, unless it is a console's or not yet checked.
func (r *reader) found(path string, found container.Found) error {
	if !found.ISA.IsConsole() || found.Stage == contract.StageUnknown {
		if r.unchecked.holding {
			return r.hold(&r.unchecked.heldShaders, heldShader{path: path, offset: found.Offset}, &found.Shader)
		}
		return r.emit(path, found, nil)
	}
	if found.Draw != nil {
		r.console.translator.Learn(&found.Shader, found.Draw)
	}
	return r.hold(&r.console.heldShaders, heldShader{path: path, offset: found.Offset, likelihood: container.IsCode}, &found.Shader)
}

// shaderless is given each file in which the scanner found nothing.
func (r *reader) shaderless(path string, data []byte) error {
	c := &r.console
	if name := strings.ToLower(path); strings.HasSuffix(name, ".json") || strings.HasSuffix(name, fetchSuffix) {
		content, err := c.spool.add(data)
		c.heldSiblings = append(c.heldSiblings, heldData{name, content})
		return err
	}
	s, likelihood := container.Raw(data)
	if len(data) > 0 && emulatorName(path).isa != contract.ISAUnknown {
		likelihood = container.IsCode
	}
	if likelihood == container.NotCode {
		return nil
	}
	return r.hold(&r.console.heldShaders, heldShader{path: path, likelihood: likelihood, raw: true}, &s)
}

func (r *reader) hold(held *heldShaders, h heldShader, s *contract.Shader) (err error) {
	if len(held.shaders) == r.budget.Shaders {
		return pastLimit("it has more than %d shaders", r.budget.Shaders)
	}
	h.isa, h.stage = s.ISA, s.Stage
	if h.code, err = held.spool.add(s.Code); err == nil {
		h.state, err = held.spool.add(s.State)
	}
	held.shaders = append(held.shaders, h)
	return err
}

// release passes on the shaders that were held back.
func (r *reader) release() error {
	r.console.siblings = map[string]extent{}
	for _, h := range r.console.heldSiblings {
		r.console.siblings[h.path] = h.content
	}
	copiers, err := r.console.findCopyShaders(r.budget.ctx)
	if err != nil {
		return err
	}
	if r.opt.Console.AmongOthers {
		if err := r.console.markLooseCopyShader(); err != nil {
			return err
		}
	}
	for i := range r.console.shaders {
		h := &r.console.shaders[i]
		s, err := r.complete(h)
		if err = cmp.Or(r.budget.ctx.Err(), err); err != nil {
			return err
		} else if s == nil {
			continue
		}
		if h.raw {
			r.addSkipped(h.path, -1)
		}
		if h.isPartner {
			continue
		}
		shaders, err := together(s, copiers[path.Dir(h.path)])
		if err != nil {
			return place{path: h.path}.blame(err)
		}
		for _, shader := range shaders {
			if err := r.emit(h.path, container.Found{Shader: shader, Offset: h.offset}, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// complete joins a shader to the files beside it. It returns nil for what is only data.
func (r *reader) complete(h *heldShader) (*contract.Shader, error) {
	c, opt := &r.console, &r.opt.Console
	file, statePath := opt.State, h.path
	if file == nil {
		name, text, err := c.sibling(h.path, stateFileNames(path.Base(h.path)))
		if text != nil && err == nil {
			file, err = ParseStateFile(text)
		}
		if err != nil && (h.likelihood == container.IsCode || opt.namesRawCode() || hasStateKey(text)) {
			return nil, place{path: name}.blame(err)
		}
		if statePath = name; err != nil {
			file = nil // some other program's JSON, beside its data
		}
	}
	if h.likelihood != container.IsCode && file == nil && !opt.namesRawCode() {
		return nil, nil
	}
	if file == nil {
		file = new(statefile.StateFile)
	}
	if contradicts(h.isa, file.ISA) || contradicts(h.stage, file.Stage) {
		return nil, place{path: statePath}.blame(fmt.Errorf("the state file is for a %v %v shader, but %s is a %v %v shader",
			cmp.Or(file.ISA, h.isa), cmp.Or(file.Stage, h.stage), path.Base(h.path), cmp.Or(h.isa, file.ISA), cmp.Or(h.stage, file.Stage)))
	}
	named := emulatorName(h.path)
	s := &contract.Shader{
		ISA:   cmp.Or(h.isa, file.ISA, named.isa, opt.ISA),
		Stage: cmp.Or(h.stage, file.Stage, named.stage, opt.Stage),
	}
	var state console.State
	own, err := c.spool.read(h.state)
	if err == nil {
		err = state.UnmarshalBinary(own)
	}
	if err == nil {
		s.Code, err = c.spool.read(h.code)
	}
	if named.next != contract.StageUnknown {
		state.Set(console.KeyNextStage, 0, uint32(named.next))
	}
	onlyNamed := named.isa == contract.GCN && cmp.Or(h.stage, file.Stage) == contract.StageUnknown
	if onlyNamed && named.stage == contract.Vertex && named.next != contract.Hull && amdgpu.ShapeOf(s.Code).ReadsPatch {
		s.Stage = contract.Domain
	}
	if err == nil && s.ISA == contract.GCN && s.Stage == contract.Vertex {
		var fetch []byte
		_, fetch, err = c.sibling(h.path, fetchShaderNames(path.Base(h.path)))
		state.SetFetchCode(fetch)
	}
	draw, invalid := file.Live()
	if err = cmp.Or(err, invalid); err != nil {
		return nil, place{path: h.path}.blame(err)
	}
	state.Merge(&draw.State)
	if s.State = state.Bytes(); len(file.UserSGPRs) > 0 || len(file.Memory) > 0 {
		c.translator.Learn(s, draw)
	}
	return s, nil
}

func contradicts[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func stateFileNames(shader string) []string {
	names := []string{shader + ".json", stem(shader) + ".json"}
	if strings.EqualFold(shader, "code.bin") {
		names = append(names, "case.json")
	}
	return names
}

// fetchShaderNames has shadPS4's, which starts with vs for ES and LS too.
func fetchShaderNames(shader string) []string {
	program := permutation.ReplaceAllString(stem(shader), "")
	names := []string{stem(shader) + fetchSuffix, program + fetchSuffix}
	if name := emulatorName(shader); name.isa == contract.GCN && name.next != contract.StageUnknown {
		names = append(names, "vs"+program[len("vs"):]+fetchSuffix)
	}
	return names
}

// sibling returns the first of the named files that is beside a shader: in the dump or,
// if the dump is just that shader, on disk. The data is nil if there is none.
func (c *consoleFiles) sibling(shader string, names []string) (found string, data []byte, err error) {
	for _, name := range names {
		found = path.Join(path.Dir(shader), name)
		if e, ok := c.siblings[strings.ToLower(found)]; ok {
			data, err = c.spool.read(e)
			return found, append([]byte{}, data...), err
		}
		if c.loose == "" {
			continue
		}
		for _, spelling := range []string{name, stem(name) + strings.ToUpper(path.Ext(name))} {
			data, err = readSmallFile(filepath.Join(filepath.Dir(c.loose), spelling))
			if !errors.Is(err, fs.ErrNotExist) {
				return found, data, withoutPath(err)
			}
		}
	}
	return shader, nil, nil
}

// readSmallFile reads one byte more than a state file may have.
func readSmallFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, container.MaxShaderSize+1))
}
