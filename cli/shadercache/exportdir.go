package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/cli/node"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

func exportDir(ctx context.Context, session *node.Session, what remote.Export, out string) (wire.ExportHeader, int64, error) {
	sink := &dirSink{dir: out}
	header, err := session.Export(ctx, what, sink)
	return header, sink.bytes, err
}

// A dirSink writes what goes beside a module as each entry arrives, and remembers the
// names under which to write the module itself.
type dirSink struct {
	dir      string
	external *wire.External
	captured bool
	bytes    int64

	names  map[contract.ID][]string // by module
	ranked []wire.Entry             // of shaders with several entries, held until all have come
	owners map[string]contract.ID   // the shader behind each name, in lower case, that is not a shader id

	reflection contract.Reflection
}

func (s *dirSink) Begin(header *wire.ExportHeader) error {
	*s = dirSink{dir: s.dir, external: header.Profile.External, captured: header.Profile.Captured, names: map[contract.ID][]string{}, owners: map[string]contract.ID{}}
	return os.MkdirAll(s.dir, 0o777)
}

func (s *dirSink) Entry(e *wire.Entry) error {
	if e.Rank == 0 {
		return s.add(e)
	}
	held := *e
	held.Name, held.Detail = bytes.Clone(e.Name), bytes.Clone(e.Detail)
	s.ranked = append(s.ranked, held)
	return nil
}

func (s *dirSink) Module(id contract.ID, spirv []byte) error {
	if s.captured {
		return s.write(id.String()+".spv", spirv)
	}
	slices.SortFunc(s.ranked, func(a, b wire.Entry) int { return cmp.Compare(a.Rank, b.Rank) })
	for i := range s.ranked {
		if err := s.add(&s.ranked[i]); err != nil {
			return err
		}
	}
	s.ranked = nil
	for _, name := range s.names[id] {
		if err := s.write(name, spirv); err != nil {
			return err
		}
	}
	return nil
}

func (s *dirSink) add(e *wire.Entry) error {
	if s.external != nil {
		return s.addForeign(e)
	}
	if err := s.reflection.UnmarshalBinary(e.Detail); err != nil {
		return fmt.Errorf("the reflection of %v: %w", e.Shader, err)
	}
	stem := e.Shader.String()
	if e.Rank > 0 {
		guarded := fmt.Sprintf("%s.%v", stem, s.reflection.Plan().GuardHash())
		if _, repeated := s.owners[guarded]; repeated {
			return nil // states that differ only in what the shader never reads
		}
		if s.owners[guarded] = e.Shader; e.Rank > 1 {
			stem = guarded
		}
	}
	s.names[e.Module] = append(s.names[e.Module], stem+".spv")
	text, err := json.MarshalIndent(&s.reflection, "", "  ")
	if err != nil {
		return err
	}
	return s.write(stem+".json", append(text, '\n'))
}

// addForeign is the only place that gives an emulator's own names, since they make it load
// the module with bindings that only its own translator follows.
func (s *dirSink) addForeign(e *wire.Entry) error {
	var foreign wire.Foreign
	if err := json.Unmarshal(e.Detail, &foreign); err != nil {
		return err
	}
	name, err := wire.FileName(cmp.Or(s.external.Naming, "{id}.spv"), e.Shader, string(e.Name), foreign.Aliases)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	if owner, taken := s.owners[strings.ToLower(name)]; taken && owner != e.Shader {
		return fmt.Errorf("the shaders %v and %v would both be written to %s; put a hash in the profile's names", owner, e.Shader, name)
	} else if taken {
		stem = fmt.Sprintf("%s.%d", stem, e.Rank)
		name = stem + path.Ext(name)
	}
	s.owners[strings.ToLower(name)] = e.Shader
	s.names[e.Module] = append(s.names[e.Module], name)
	for _, file := range foreign.Files {
		if err := s.write(stem+"."+wire.SafeName(strings.TrimPrefix(file.Name, "shader.")), file.Data); err != nil {
			return err
		}
	}
	return nil
}

func (s *dirSink) write(name string, data []byte) error {
	s.bytes += int64(len(data))
	return os.WriteFile(filepath.Join(s.dir, name), data, 0o666)
}
