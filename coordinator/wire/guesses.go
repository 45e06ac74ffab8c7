package wire

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A GuessGroup is the console shaders whose modules guess at the same kinds of state. A shader is in
// none once it has a module that guesses nothing.
type GuessGroup struct {
	Profile string             `json:"profile"`
	Keys    []console.StateKey `json:"keys"`
	Count   int                `json:"count"`
	Shaders []GuessedShader    `json:"shaders"`
}

// A GuessedShader has the guesses of the one of its modules that makes the fewest. A program that is
// looked up as two stages is two shaders, since a draw needs both.
type GuessedShader struct {
	ID    contract.ID    `json:"id"`
	Stage contract.Stage `json:"stage"`
	Name  string         `json:"name"`
	// Guesses are the guarded bits that the shader's state did not give. The index of a descriptor's
	// word is a digest of how it is found.
	Guesses []console.Guard `json:"guesses"`
}
