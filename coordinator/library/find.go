package library

import (
	"strings"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

// Find lists the shaders and captured pipelines of a game whose id or module's id starts with some
// text, or whose name holds it, in any case. An empty profile means all that the game has.
func (l *Library) Find(gameName, profile, text string) ([]wire.Shader, error) {
	s := l.snapshot()
	g, err := s.catalog.game(gameName)
	if err != nil {
		return nil, err
	}
	profiles := g.profiles()
	if profile != "" {
		p, err := g.chooseProfile(profile)
		if err != nil {
			return nil, err
		}
		profiles = []wire.Profile{p}
	}
	text = strings.ToLower(text)
	starts := func(id contract.ID) bool { return id != contract.ID{} && strings.HasPrefix(id.String(), text) }
	found := []wire.Shader{}
	add := func(shader wire.Shader) {
		if starts(shader.ID) || starts(shader.Module) || strings.Contains(strings.ToLower(shader.Name), text) {
			found = append(found, shader)
		}
	}
	for _, p := range profiles {
		s.walk(g, g.submissions(), &p, func(f *finding) { add(f.describe(p.Name)) })
		if !p.Captured {
			continue
		}
		for m := range s.members(g.captures()) {
			if !m.Captured().IsPipeline() {
				continue
			}
			state := wire.CapturedPipeline
			if p.Treatments.Of(m.ID).Blocked != "" {
				state = wire.ShaderState(contract.Blocked.String())
			}
			add(wire.Shader{ID: m.ID, Name: string(m.Name), Profile: p.Name, State: state})
		}
	}
	return found, nil
}

func (f *finding) describe(profile string) wire.Shader {
	shader := wire.Shader{ID: f.ID, Name: string(f.Name), Stage: f.consoleStage(), Profile: profile, State: wire.ShaderUnbuilt}
	switch {
	case f.module.Pack != nil:
		shader.State, shader.Module = wire.ShaderBuilt, f.module.Pack.Listing().BlobID(f.module.Row)
	case f.result.Pack != nil:
		shader.State = wire.ShaderState(f.result.Pack.Listing().Refusal(f.result.Row).Kind.String())
	case f.failure != "":
		shader.State = wire.ShaderFailed
	}
	return shader
}
