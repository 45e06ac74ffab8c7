package wire

import "shadercache/translator/contract"

// A Rename asks that a game take another name, and is also the answer.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// A Shader is what a game has of one shader, or one captured pipeline, in one profile.
type Shader struct {
	ID      contract.ID    `json:"id"`
	Name    string         `json:"name"`           // its place in the dump
	Stage   contract.Stage `json:"stage,omitzero"` // of a console shader, which may be built for two
	Profile string         `json:"profile"`
	State   ShaderState    `json:"state"`
	Module  contract.ID    `json:"module,omitzero"`
}

// A ShaderState is one of those below, or the name of a contract.RefusalKind.
type ShaderState string

// The values of ShaderState.
const (
	ShaderBuilt      ShaderState = "built"
	ShaderFailed     ShaderState = FailedKind
	ShaderUnbuilt    ShaderState = "unbuilt"
	CapturedPipeline ShaderState = "pipeline"
)
