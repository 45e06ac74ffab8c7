package wire

import "time"

// Logged counts distinct things in play logs.
type Logged struct {
	Runs      int `json:"runs"` // that used a pipeline
	Pipelines int `json:"pipelines"`
	Misses    int `json:"misses"` // a shader counts once for each state and cause
}

// Added is what one submission had that those before it lacked.
type Added struct {
	Job     string    `json:"job"`
	Created time.Time `json:"created"`
	Shaders int       `json:"shaders"`
	States  int       `json:"states"` // of console shaders, beyond each one's first
	Logged
}

// A MissGroup is the logged misses that have one reason and guard.
type MissGroup struct {
	Reason  string `json:"reason"`
	Guard   string `json:"guard,omitempty"`
	Misses  int    `json:"misses"`
	Shaders int    `json:"shaders"`
	Built   int    `json:"built"` // those of Misses that now have a module in each profile reported
}
