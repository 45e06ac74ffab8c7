package wire

import (
	"time"

	"shadercache/storage/capturecache"
	"shadercache/translator/contract"
)

// CapturedProfile is what a game's captures are built for. It translates nothing: its result for
// a module is that module, checked.
var CapturedProfile = Profile{Profile: contract.Profile{Name: capturecache.Profile}, Captured: true}

// Captured counts distinct things in captures.
type Captured struct {
	Runs      int `json:"runs"`
	Pipelines int `json:"pipelines"`
}

// A Variant is a captured program with the device features that it enabled.
type Variant struct {
	ID   contract.ID `json:"id"`
	Name string      `json:"name"`
	Captured
}

// A Prune drops the captures of games that are not recent. One that either rule keeps stays.
type Prune struct {
	Games  []string  `json:"games"`          // none for the whole library
	Since  time.Time `json:"since,omitzero"` // keeps those submitted from then on
	Runs   int       `json:"runs,omitempty"` // keeps the last that many runs
	DryRun bool      `json:"dry_run,omitempty"`
}

// Pruned answers a Prune, for one game.
type Pruned struct {
	Removed
	Before Captured `json:"before"`
	After  Captured `json:"after"`
}
