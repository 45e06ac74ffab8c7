package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"shadercache/internal/testsupport/drivertest"
	"shadercache/warm"
)

// fakeDriverFault is the variable that makes the driver crash or hang.
const fakeDriverFault = "TEST_DRIVER_FAULT"

// fakeVulkan is the one that sets its version of Vulkan.
const fakeVulkan = "TEST_DRIVER_VULKAN"

// A fakeDriver is what the test binary does as shadercheck's child. It notes each pipeline in its
// disk cache, as a line with the variant's application, the pipeline's ID and its own process.
type fakeDriver struct{ warm.Builder }

func newFakeDriver(device string, validate bool) warm.Builder {
	return fakeDriver{drivertest.New(device, validate)}
}

func (d fakeDriver) Identify() (warm.Device, warm.Abilities, error) {
	if os.Getenv(fakeDriverFault) == "crash at once" {
		panic("the driver gave up")
	}
	device, abilities, err := d.Builder.Identify()
	if version := os.Getenv(fakeVulkan); version != "" {
		err = abilities.Vulkan.UnmarshalText([]byte(version))
	}
	return device, abilities, err
}

func (d fakeDriver) Build(p *warm.Pipeline) warm.Outcome {
	variant, _ := p.Variant.Variant()
	dir := filepath.Join(os.Getenv("MESA_SHADER_CACHE_DIR"), "mesa_shader_cache")
	if os.MkdirAll(dir, 0o700) == nil {
		log, _ := os.OpenFile(filepath.Join(dir, "built"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		fmt.Fprintf(log, "%q %v %d\n", variant.Application, p.Object.ID(), os.Getpid())
		log.Close()
	}
	switch os.Getenv(fakeDriverFault) {
	case "crash":
		panic("the driver gave up")
	case "hang":
		time.Sleep(time.Hour)
	}
	return d.Builder.Build(p)
}
