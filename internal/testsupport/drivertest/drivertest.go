// Package drivertest stands in for a Vulkan driver in the children of a warm.Pool. It compiles
// nothing, but keeps a single-file cache as Mesa does, and fails where a variable tells it to.
package drivertest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shadercache/capture"
	"shadercache/storage/mesa"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// The driver's variables.
const (
	// Name is its name in place of Mesa's, in which case it keeps no cache.
	Name = "TEST_DRIVER_NAME"
	// BuildFile is the path of a file with its build, which a test can change under a running worker.
	BuildFile = "TEST_DRIVER_BUILD_FILE"
	// Setting changes its keys but not its identity.
	Setting = "TEST_DRIVER_SETTING"
	// These list the ids of pipeline objects.
	CrashesOn = "TEST_DRIVER_CRASHES_ON"
	HangsOn   = "TEST_DRIVER_HANGS_ON"
	Skips     = "TEST_DRIVER_SKIPS"
)

// EntrySize is that of each entry. A pipeline has one of its own, and one for each object that it names.
const EntrySize = 1000

type driver struct {
	device  warm.Device
	entries []mesa.Entry // not yet written
}

// New is for warm.Serve. The device has the name that is asked for.
func New(device string, _ bool) warm.Builder {
	build, _ := os.ReadFile(os.Getenv(BuildFile)) // most tests have none
	name := fmt.Sprintf("%s %s%s", cmp.Or(os.Getenv(Name), "Mesa"), os.Getenv("VK_DRIVER_FILES"), build)
	return &driver{device: warm.Device{Name: cmp.Or(device, "a fake GPU"), Driver: name}}
}

func (d *driver) Identify() (warm.Device, warm.Abilities, error) {
	return d.device, warm.Abilities{Vulkan: contract.Vulkan13}, nil
}
func (d *driver) Prepare(capture.Object) error { return nil }

func (d *driver) Build(p *warm.Pipeline) warm.Outcome {
	listedIn := func(variable string) bool { return strings.Contains(os.Getenv(variable), p.Object.ID().String()) }
	switch {
	case listedIn(CrashesOn):
		fmt.Fprintln(os.Stderr, "the driver gave up")
		os.Exit(1) // a panic's text would differ from run to run
	case listedIn(HangsOn):
		time.Sleep(time.Hour)
	case listedIn(Skips):
		return warm.Outcome{Verdict: warm.Skipped, Reason: "aFeature"}
	}
	references, err := p.Object.References()
	if err != nil {
		return warm.Failed.Because(err)
	}
	d.store(p.ID())
	for _, r := range references {
		if _, err := capture.Fetch(p.Objects, r); err != nil {
			return warm.Failed.Because(err)
		}
		d.store(r.ID)
	}
	return warm.Outcome{Verdict: warm.Built}
}

func (d *driver) store(id contract.ID) {
	sum := contract.Sum(fmt.Append(nil, d.device, os.Getenv(Setting), id))
	entry := sum[:]
	for len(entry) < EntrySize { // which does not compress
		sum = contract.Sum(sum[:])
		entry = append(entry, sum[:]...)
	}
	d.entries = append(d.entries, entry[:EntrySize])
}

// Close writes the entries that no cache has.
func (d *driver) Close() {
	entries := d.entries
	d.entries = nil
	if !d.device.IsMesa() || os.Getenv("MESA_DISK_CACHE_SINGLE_FILE") != "true" {
		return
	}
	dir := filepath.Join(os.Getenv("MESA_SHADER_CACHE_DIR"), "mesa_shader_cache_sf", "build", "gpu")
	check(os.MkdirAll(dir, 0o700))
	read := func(name string) []mesa.Entry {
		data, _ := os.ReadFile(dir + "/" + name + mesa.DataSuffix) // Mesa passes over a missing one
		found, _ := mesa.Parse(data)
		return found
	}
	own := read("foz_cache")
	known := slices.Clone(own)
	for name := range strings.SplitSeq(os.Getenv("MESA_DISK_CACHE_READ_ONLY_FOZ_DBS"), ",") {
		known = append(known, read(name)...)
	}
	for _, entry := range entries {
		if !slices.ContainsFunc(known, func(other mesa.Entry) bool { return other.Key() == entry.Key() }) {
			own, known = append(own, entry), append(known, entry)
		}
	}

	file, err := os.Create(filepath.Join(dir, "foz_cache"+mesa.DataSuffix))
	check(err)
	w, err := mesa.NewWriter(file)
	check(err)
	for _, entry := range own {
		check(w.Add(entry))
	}
	check(file.Close())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
