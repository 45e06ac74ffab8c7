package wire

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"shadercache/translator/contract"
)

// ClientHeader must be on every request that changes something. A web page cannot send it
// to another site without that site's consent, which a coordinator never gives.
const ClientHeader = "Shadercache-Client"

// Limits on the bodies of requests.
const (
	MaxRequestSize = 1 << 20 // JSON, or a run of shader ids
	MaxUploadSize  = 64 << 20
	MaxListSize    = 256 << 20
)

// A Code says what a client can do about an Error. It is also the HTTP status.
type Code int

// The values of Code.
const (
	Invalid       Code = http.StatusBadRequest
	Unauthorized  Code = http.StatusUnauthorized
	Forbidden     Code = http.StatusForbidden
	NotFound      Code = http.StatusNotFound
	Conflict      Code = http.StatusConflict
	SourcesGone   Code = http.StatusGone // upload again
	TooLarge      Code = http.StatusRequestEntityTooLarge
	NoModule      Code = http.StatusUnprocessableEntity // nothing is wrong, but there is nothing to export
	StillBuilding Code = http.StatusLocked              // ask again for as long as it takes
	Broken        Code = http.StatusInternalServerError
	Unavailable   Code = http.StatusServiceUnavailable // ask again for a while
)

// An Error is the body of a reply that is not 200.
type Error struct {
	Code    Code   `json:"-"`
	Message string `json:"error"`
}

// Errorf builds an Error with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// HasCode reports whether err is, or wraps, an Error with that code.
func HasCode(err error, code Code) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && answer.Code == code
}

// Targets names the profiles to build: with none, those that the game has. Defined and Fixes hold
// those of the client's own config.
type Targets struct {
	Profiles []string           `json:"profiles"`
	Defined  []contract.Profile `json:"defined,omitempty"`
	Fixes    Fixes              `json:"fixes"`
}

// A Submission adds a dump to a game. Its request body goes on with a newline, the
// dump's plays and its pack.List. A list of captured objects makes it a job of captures.
type Submission struct {
	Game string `json:"game"`
	// Batch is shared by the jobs of one command, which take turns with other batches as one.
	Batch string `json:"batch"`
	// Replace removes the game's earlier dumps and logs once the job is done, or for captures its earlier captures.
	Replace bool `json:"replace,omitempty"`
	Targets
	Shaders   int `json:"shaders"`
	Skipped   int `json:"skipped"`
	PlaysSize int `json:"plays_size,omitempty"`
	LeftOut
}

// A Rebuild asks for what games lack. With no games it covers the library.
type Rebuild struct {
	Games []string `json:"games"`
	// Batch is a new name for each request. Repeated with it, the request starts no further job.
	Batch string `json:"batch,omitempty"`
	Targets
}

// A JobState is where a job stands.
type JobState string

// The values of JobState.
const (
	Running     JobState = "running"
	Interrupted JobState = "interrupted" // unfinished, and nothing has asked for it since
	Done        JobState = "done"
	Cancelled   JobState = "cancelled"
)

// Ended reports whether the state is final.
func (s JobState) Ended() bool { return s == Done || s == Cancelled }

// Counts divide a job's distinct shaders: Unique = Translated + Reused + Refused + Pending.
// Over several profiles a shader counts once, under the last of those that applies to it.
type Counts struct {
	Unique     int `json:"unique"`
	Reused     int `json:"reused"`
	Translated int `json:"translated"`
	Refused    int `json:"refused"`
	Pending    int `json:"pending,omitempty"`
	Failed     int `json:"failed"`  // those of Refused that crashed or timed out
	Modules    int `json:"modules"` // distinct SPIR-V
}

// ProfileCounts are the Counts of one profile.
type ProfileCounts struct {
	Profile string `json:"profile"`
	Counts
}

// A Job is the status of a submission, a rebuild or a compile job.
type Job struct {
	ID       string    `json:"job"`
	Game     string    `json:"game"`
	Rebuild  bool      `json:"rebuild,omitempty"`
	Device   *Device   `json:"device,omitempty"` // of a compile job, whose counts are of pipelines
	State    JobState  `json:"state"`
	Waiting  string    `json:"waiting,omitempty"` // why a running job stands still
	Slow     bool      `json:"slow,omitempty"`    // what it waits for is late, but has not failed
	Created  time.Time `json:"created"`
	Shaders  int       `json:"shaders"` // found, with repeats
	Skipped  int       `json:"skipped"` // files with no shader
	Logged   Logged    `json:"logged,omitzero"`
	Captured Captured  `json:"captured,omitzero"`
	Lifted   []Lift    `json:"lifted,omitempty"`   // by the config that came with it
	Replaces []string  `json:"replaces,omitempty"` // jobs that go when it is done, if it has a module
	// Namesake is in the answer to a new game's first submission, if another game's name differs
	// only in case, accents or punctuation.
	Namesake string `json:"namesake,omitempty"`
	Counts
	Profiles []ProfileCounts `json:"profiles"`
	Progress Progress        `json:"progress,omitzero"`
	Seconds  float64         `json:"seconds"`
}

// Progress counts a running job's translations, one for each shader and profile.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Status is a snapshot of a coordinator.
type Status struct {
	Version string    `json:"version"`
	Started time.Time `json:"started"`
	// Jobs holds every unfinished job and the last few that ended, newest first.
	Jobs    []Job    `json:"jobs"`
	Workers []Worker `json:"workers"`
	Library Library  `json:"library"`
	Totals  Totals   `json:"totals"`

	ShardsQueued  int    `json:"shards_queued"`
	ShardsRunning int    `json:"shards_running"`
	StoreTrouble  string `json:"store_trouble,omitempty"`
	QueueTrouble  string `json:"queue_trouble,omitempty"`
}

// A Worker is one live worker process.
type Worker struct {
	ID       string    `json:"id"`
	Host     string    `json:"host"`
	Version  string    `json:"version"`
	Fits     bool      `json:"fits"` // its translator is the coordinator's
	Threads  int       `json:"threads"`
	External []string  `json:"external_profiles,omitempty"`
	Devices  []Device  `json:"devices,omitempty"`
	Joined   time.Time `json:"joined"`
	Shards   int       `json:"shards"`  // in hand
	Results  int64     `json:"results"` // delivered
}

// Library describes what the store holds.
type Library struct {
	Games         int   `json:"games"`
	Shaders       int   `json:"shaders"`
	Modules       int   `json:"modules"`
	Results       int   `json:"results"`
	Objects       int   `json:"objects"`
	LostObjects   int   `json:"lost_objects"`
	SourceBytes   int64 `json:"source_bytes"` // as stored
	ModuleBytes   int64 `json:"module_bytes"`
	CompiledBytes int64 `json:"compiled_bytes"`
	StoredBytes   int64 `json:"stored_bytes"` // of objects of every kind
}

// Totals only grow, from the coordinator's start.
type Totals struct {
	Uploaded      int64 `json:"uploaded"` // shaders
	Translated    int64 `json:"translated"`
	Refused       int64 `json:"refused"`
	Failed        int64 `json:"failed"`
	Shards        int64 `json:"shards"`
	ShardsRetried int64 `json:"shards_retried"`
	Jobs          int64 `json:"jobs"`
	StoreRequests int64 `json:"store_requests"` // the coordinator's own
	StoreErrors   int64 `json:"store_errors"`
}

// A Game is one entry of the library.
type Game struct {
	Name     string        `json:"game"`
	Shaders  int           `json:"shaders"` // distinct
	Profiles []GameProfile `json:"profiles"`
	Compiled []Compiled    `json:"compiled,omitempty"`
	Jobs     []string      `json:"jobs"` // its submissions, oldest first
	Updated  time.Time     `json:"updated"`
	Building bool          `json:"building"`
}

// A GameProfile divides a game's shaders for one profile.
type GameProfile struct {
	Profile string `json:"profile"`
	Built   int    `json:"built"`
	Refused int    `json:"refused"`
	Failed  int    `json:"failed"`
	Unbuilt int    `json:"unbuilt"`
	Modules int    `json:"modules"`
	// Pipelines counts those of the captured profile. Its shaders are their modules.
	Pipelines int `json:"captured_pipelines,omitempty"`
	// BlockedPipelines counts those of them that a fix blocks by their own id.
	BlockedPipelines int `json:"blocked_pipelines,omitempty"`
	// SPIRVBytes is what one plain file for each built shader would take.
	SPIRVBytes int64 `json:"spirv_bytes"`
}

// A GameReport groups a game's refusals by cause, most shaders first.
type GameReport struct {
	Game
	Causes []Cause `json:"causes"`
	// DriverCauses are those of pipelines, with the names of compiled caches for profiles.
	DriverCauses []Cause      `json:"driver_causes,omitempty"`
	Fixes        Fixes        `json:"fixes,omitempty"`
	Guessed      []GuessGroup `json:"guessed,omitempty"` // most shaders first

	Submissions []Added     `json:"submissions"` // oldest first
	Logged      Logged      `json:"logged"`
	MissGroups  []MissGroup `json:"misses"`
	Captured    Captured    `json:"captured,omitzero"`
	Variants    []Variant   `json:"variants,omitempty"` // the most used first
	LeftOut
}

// FailedKind stands beside the names of contract.RefusalKind for a crash or a timeout.
const FailedKind = "failed"

// A Cause is one reason for which shaders have no module.
type Cause struct {
	Profile     string    `json:"profile"`
	Kind        string    `json:"kind"`
	Instruction string    `json:"instruction,omitempty"`
	Reason      string    `json:"reason"`
	Count       int       `json:"count"`
	Shaders     []Example `json:"shaders"`
}

// An Example is one shader of a Cause.
type Example struct {
	ID     contract.ID    `json:"id"`
	Name   string         `json:"name"`
	Stage  contract.Stage `json:"stage,omitzero"` // of a console shader
	Offset int            `json:"offset"`
	Reason string         `json:"reason,omitempty"` // where its numbers differ from the cause's
}

// Removed answers a removal.
type Removed struct {
	Game  string   `json:"game"`
	Jobs  []string `json:"jobs"`
	Whole bool     `json:"whole,omitempty"` // the game has left the library
}

// Collected answers a garbage collection.
type Collected struct {
	Deleted    int   `json:"deleted"`   // objects
	Rewritten  int   `json:"rewritten"` // those of Deleted whose live part went to a new pack
	FreedBytes int64 `json:"freed_bytes"`
}

// Verified answers a verification.
type Verified struct {
	Objects  int       `json:"objects"`
	Bytes    int64     `json:"bytes"`
	Problems []Problem `json:"problems"`
	Jobs     []Job     `json:"jobs,omitempty"` // started by a repair
}

// A Problem is an object that is missing or damaged, or a game that lacks something.
type Problem struct {
	Object string `json:"object,omitempty"`
	Game   string `json:"game,omitempty"`
	What   string `json:"problem"`
	// Final marks the loss of a record that has no copy. A repair can only clear it away.
	Final bool `json:"final,omitempty"`
}

// SameKind reports whether two problems differ at most in how many shaders they count.
func (p Problem) SameKind(other Problem) bool {
	const digits = "0123456789"
	return p.Object == other.Object && p.Game == other.Game && strings.TrimLeft(p.What, digits) == strings.TrimLeft(other.What, digits)
}
