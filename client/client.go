// Package client is what an emulator written in Go links to use a cache file. The header
// shadercache.h, in this folder, does the same for C and C++. docs/emulators.md is the guide.
package client

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

// A Device is what the emulator can run.
type Device struct {
	Vulkan contract.VulkanVersion
	// Features and MoreFeatures are those that it has enabled.
	Features     contract.Features
	MoreFeatures contract.MoreFeatures
	// Limits come from contract.VulkanLimits. Those left at 0 are taken to be Direct3D 11's.
	Limits contract.Limits
	// Translator is empty to bind by our contract. An emulator that binds as some other
	// translator does names it here, and then only that translator's caches open.
	Translator string
}

// A Cache is an open cache file. It is safe for concurrent use.
type Cache struct {
	file    *cachefile.Cache
	mapping *mapped.File
	device  Device
}

// Open maps a cache file and checks its header. The file may be replaced meanwhile, as pull
// does, but not overwritten in place.
func Open(path string, device Device) (*Cache, error) {
	var mapping *mapped.File
	err := fs.ErrNotExist
	// If the standby is missing too, a swap may have ended between the two tries.
	for _, suffix := range []string{"", cachefile.StandbySuffix, ""} {
		if errors.Is(err, fs.ErrNotExist) {
			mapping, err = mapped.Open(path + suffix)
		}
	}
	if err != nil {
		return nil, err
	}
	c, err := OpenBytes(mapping.Data, device)
	if err != nil {
		mapping.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.mapping = mapping
	return c, nil
}

// OpenBytes is Open for a file that is in memory already. The Cache keeps data.
func OpenBytes(data []byte, device Device) (*Cache, error) {
	file, err := cachefile.Parse(data)
	switch {
	case err != nil:
		return nil, err
	case file.Info.Translator != device.Translator:
		return nil, fmt.Errorf("the cache's modules bind as %s does, not as %s does", binder(file.Info.Translator), binder(device.Translator))
	case device.Translator == "" && file.Info.Contract != contract.Version:
		return nil, &cachefile.VersionError{What: "contract", File: file.Info.Contract, Supported: contract.Version}
	}
	return &Cache{file: file, mapping: new(mapped.File), device: device}, nil
}

func binder(translator string) string {
	if translator == "" {
		return "shadercache"
	}
	return fmt.Sprintf("%q", translator)
}

// Close unmaps the file. No lookup may follow, and no call of SPIRV or Files on its entries.
func (c *Cache) Close() error { return c.mapping.Close() }

// Info says which game and profile the cache is for.
func (c *Cache) Info() cachefile.Info { return c.file.Info }

// A Query asks for a shader's module. For DXBC, the id is all that it needs.
type Query struct {
	Shader contract.ID    // contract.Sum of the shader's bytes
	ISA    contract.ISA   // unknown matches any
	Stage  contract.Stage // likewise
	Live   *console.Live  // a console's state at this draw
}

// An Entry is a module that fits the device and the state that it was looked up with. One
// goroutine may use it at a time.
type Entry struct {
	Reflection contract.Reflection // empty for another translator's module
	Values     []uint32            // of Reflection.Expressions, as of the last match
	record     cachefile.Record
}

// Lookup returns the first entry of a shader that fits. An error is always a *Miss.
func (c *Cache) Lookup(q Query) (*Entry, error) {
	e := new(Entry)
	miss := &Miss{Reason: NotFound}
	for record, err := range c.file.Find(q.Shader) {
		e.record = record
		if err == nil && c.device.Translator == "" {
			err = e.Reflection.UnmarshalBinary(record.Parts[cachefile.ReflectionPart])
		}
		next := &Miss{Reason: Damaged, Err: err}
		if err == nil {
			if next = c.fit(e, &q); next == nil {
				return e, nil
			}
		}
		// Damage matters most, since a pull cures it; then the most general entry, the last.
		if miss.Reason != Damaged && next.Reason != NotFound {
			miss = next
		}
	}
	return nil, miss
}

func (c *Cache) fit(e *Entry, q *Query) *Miss {
	r := &e.Reflection
	switch {
	case c.device.Translator != "":
		return nil
	case !q.admits(r):
		return &Miss{Reason: NotFound}
	}
	if miss := c.device.lacks(r); miss != nil {
		return miss
	}
	return e.match(q.Live)
}

func (q *Query) admits(r *contract.Reflection) bool {
	return (q.ISA == contract.ISAUnknown || q.ISA == r.ISA) && (q.Stage == contract.StageUnknown || q.Stage == r.Stage)
}

func (d *Device) lacks(r *contract.Reflection) *Miss {
	missing := r.Features.Without(d.Features).Without(d.MoreFeatures)
	switch {
	case r.Vulkan > d.Vulkan:
		return &Miss{Reason: OldVulkan, Vulkan: r.Vulkan}
	case !missing.IsEmpty():
		return &Miss{Reason: MissingFeatures, Features: missing.First, MoreFeatures: missing.More}
	}
	needs := contract.Needs(0, r)
	for excess := range d.Limits.Excesses(&needs) {
		return &Miss{Reason: OverLimit, Excess: excess}
	}
	return nil
}

// StateFile describes a console draw that missed. Submitted as JSON beside the shader's code,
// it adds an entry for that state. The query must have its ISA, Stage and Live.
func (c *Cache) StateFile(q Query) *statefile.StateFile {
	return statefile.New(q.ISA, q.Stage, cmp.Or(q.Live, &noState), c.reflections(q.Shader)...)
}

// reflections returns those of a shader's entries that are intact.
func (c *Cache) reflections(shader contract.ID) (entries []*contract.Reflection) {
	for record, err := range c.file.Find(shader) {
		if r := new(contract.Reflection); err == nil && r.UnmarshalBinary(record.Parts[cachefile.ReflectionPart]) == nil {
			entries = append(entries, r)
		}
	}
	return entries
}

// Match checks the entry against the state of a later draw, and renews Values. It is much
// cheaper than Lookup. An error is always a *Miss; another entry may then fit.
func (e *Entry) Match(live *console.Live) error {
	if miss := e.match(live); miss != nil {
		return miss
	}
	return nil
}

var noState console.Live

func (e *Entry) match(live *console.Live) *Miss {
	var err error
	if e.Values, err = e.Reflection.Match(e.Values, cmp.Or(live, &noState)); err == nil {
		return nil
	}
	if _, unreadable := errors.AsType[*console.ReadError](err); unreadable {
		return &Miss{Reason: Unreadable, Err: err}
	}
	return &Miss{Reason: GuardFailed, Err: err}
}

var decoders = sync.Pool{New: func() any { return new(cachefile.Decoder) }}

// SPIRV decompresses the module, and appends it to dst. An error is always a *Miss.
func (e *Entry) SPIRV(dst []byte) ([]byte, error) {
	decoder := decoders.Get().(*cachefile.Decoder)
	defer decoders.Put(decoder)
	dst, err := decoder.AppendModule(dst, e.record.Parts[cachefile.ModulePart])
	if err != nil {
		return nil, &Miss{Reason: Damaged, Err: err}
	}
	return dst, nil
}

// Files returns what another translator wrote beside its SPIR-V, as parts of the mapping.
// An error is always a *Miss.
func (e *Entry) Files() ([]cachefile.File, error) {
	files, err := cachefile.AppendFiles(nil, e.record.Parts[cachefile.FilesPart])
	if err != nil {
		return nil, &Miss{Reason: Damaged, Err: err}
	}
	return files, nil
}
