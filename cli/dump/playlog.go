package dump

import (
	"io"

	"shadercache/storage/playlog"
	"shadercache/translator/container"
	"shadercache/translator/contract"
)

// LogOptions take what play logs hold besides shaders. Either function may be nil.
type LogOptions struct {
	// Use is given each use of a pipeline, with the game as in Shader.Game and the log's path.
	Use func(game, path string, use *playlog.Use) error
	// Lost is told of each log that has records which cannot be used.
	Lost func(path string, losses playlog.Losses)
}

// playLog reads a log, each of whose misses is a shader with a Cause.
func (r *reader) playLog(p place, content io.Reader) error {
	p = r.named(p)
	r.count(p.path, false)
	r.stats.Logs++
	game, opt := r.game(p.path), &r.opt.Logs
	losses, err := playlog.Read(content, playlog.Visitor{
		Miss: func(m *playlog.Miss) error {
			return r.emit(p.path, container.Found{Shader: missedShader(m)}, &m.Cause)
		},
		Use: func(use *playlog.Use) error {
			if opt.Use == nil {
				return nil
			}
			return r.call(func() error { return opt.Use(game, p.path, use) })
		},
	})
	if err == nil && losses.Cut+losses.Invalid > 0 && opt.Lost != nil {
		opt.Lost(p.path, losses)
	}
	return err
}

// missedShader describes Direct3D code as a dump of it would, whatever the log claims, so that
// the two are one shader. Console code does not say what it is, so there the log's word stands.
func missedShader(m *playlog.Miss) contract.Shader {
	for found := range container.Find(m.Code) {
		if len(found.Code) == len(m.Code) && (!found.ISA.IsConsole() || !m.ISA.IsConsole()) {
			return found.Shader
		}
	}
	if m.ISA.IsConsole() {
		return m.Shader
	}
	return contract.Shader{ISA: m.ISA, Code: m.Code}
}
