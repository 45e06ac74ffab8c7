package node

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"shadercache/cli/config"
	"shadercache/coordinator/wire"
	"shadercache/warm"
)

// OpenDevices finds the identity of each device. Those that are equal count once.
func OpenDevices(ctx context.Context, specs []config.DeviceSpec, opt Options) (pools []*warm.Pool, err error) {
	for i, spec := range specs {
		pool, err := openDevice(ctx, &spec, opt)
		if err != nil {
			return nil, fmt.Errorf("device %d: %w", i+1, err)
		}
		if !slices.ContainsFunc(pools, func(other *warm.Pool) bool { return other.Device == pool.Device }) {
			opt.Log.Info("device found", "device", wire.NameDevice(pool.Device))
			pools = append(pools, pool)
		}
	}
	return pools, nil
}

// openDevice has a player's limits by default, since what passes them is left out for players.
func openDevice(ctx context.Context, spec *config.DeviceSpec, opt Options) (_ *warm.Pool, err error) {
	options := warm.DefaultOptions()
	options.Device = spec.Name
	options.Env = append(hideCredentials(), spec.Env...)
	options.Jobs = cmp.Or(opt.Settings.Threads, runtime.GOMAXPROCS(0))
	options.Timeout = cmp.Or(time.Duration(spec.Timeout), options.Timeout)
	options.Memory = cmp.Or(uint64(spec.Memory), options.Memory)
	options.Program = string(spec.Shadercheck)
	if options.Program == "" {
		options.Program, err = warm.FindProgram(opt.ToolsDir)
	}
	if err != nil {
		return nil, err
	}
	return warm.NewPool(ctx, options)
}

// hideCredentials empties the worker's own variables for a driver, which reads strangers' shaders.
func hideCredentials() (env []string) {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "SHADERCACHE_") || strings.HasPrefix(name, "AWS_") {
			env = append(env, name+"=")
		}
	}
	return env
}
