package wire

import (
	"time"

	"shadercache/storage/compiledcache"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// protocolVersion is part of every lane, so a worker gets only messages that it can read.
const protocolVersion = 1

// Names on the NATS server.
const (
	Stream           = "SHADERCACHE"
	WorkSubjects     = "shadercache.work.*"
	HeartbeatSubject = "shadercache.heartbeat"
)

// The limits of a shard, and so of a source pack, which is read whole.
const (
	MaxShardShaders = 2000
	MaxShardBytes   = 16 << 20
)

// SlowRequest is how long the store may leave a request unanswered before status says so.
const SlowRequest = 15 * time.Second

// Subject returns the subject of the lane's shards. The lane's consumer has its name.
func (l Lane) Subject() string { return "shadercache.work." + string(l) }

// An Inbox names one run of a coordinator, so that no other answers for its shards.
type Inbox string

// Claims is the subject of a Claim, which is answered with a Verdict.
func (i Inbox) Claims() string { return "shadercache.coordinator." + string(i) + ".claim" }

// Modules is the subject of a run of module ids, which is answered as Lacking answers.
func (i Inbox) Modules() string { return "shadercache.coordinator." + string(i) + ".modules" }

// Reports is the subject of a Report, which is answered with a Verdict.
func (i Inbox) Reports() string { return "shadercache.coordinator." + string(i) + ".report" }

// A Shard is one attempt at some shaders of one source pack, or some pipelines of one input pack.
type Shard struct {
	ID      string // also the name of the pack to write
	Job     string
	Inbox   Inbox
	Source  string // the key of the source pack
	Profile Profile
	Members pack.List
	// Careful follows a worker's death. The worker translates nothing else meanwhile, and
	// claims each shader before it starts on it, so that another death names its cause.
	Careful bool
}

// A Claim asks whether a shard is still wanted, and says who works on it.
type Claim struct {
	Shard  string
	Worker string
	Token  string // tells a repeated request from a second delivery
	At     int    // the member that a careful shard is about to translate, counted from 1
}

// A Report ends a shard.
type Report struct {
	Shard string
	Token string

	// Size is 0 if the worker stored no pack. Listing is left out when it is too large to send.
	Size     int64
	Listing  []byte
	Failures []Failure

	Trouble    string // why the shard could not be done now
	SourceLost bool   // the trouble is that the source pack is missing or damaged
}

// A Failure is a crash or a timeout. Unlike a refusal, it is tried again by the next build.
type Failure struct {
	Key    contract.ID `json:"key"`
	Reason string      `json:"reason"`
}

// A Verdict answers a Claim or a Report.
type Verdict struct {
	Accepted bool
	Again    bool // the coordinator cannot answer yet
}

// A Heartbeat says that a worker lives. It is answered with a Pace.
type Heartbeat struct {
	Worker   string
	Host     string
	Version  string
	Threads  int
	Slots    map[Lane]int // how many shards it takes at once
	External []Profile
	Devices  []compiledcache.Device
	Shards   []string // those that it holds
	Stalled  []string // those for which a request to the store has taken over SlowRequest
	Leaving  bool
}

// A Pace tells a worker how often to send a heartbeat, and which of its shards to drop.
type Pace struct {
	Interval time.Duration
	Unwanted []string
}

// SplitIDs takes a run of ids apart.
func SplitIDs(run []byte) []contract.ID {
	ids := make([]contract.ID, len(run)/len(contract.ID{}))
	for i := range ids {
		ids[i] = contract.ID(run[i*len(contract.ID{}):])
	}
	return ids
}

// Lacking answers a run of ids with a byte for each: 1 if it is lacking, else 0.
func Lacking(has []bool) []byte {
	answer := make([]byte, len(has))
	for i := range answer {
		if !has[i] {
			answer[i] = 1
		}
	}
	return answer
}
