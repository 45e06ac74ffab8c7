package main

import (
	"strings"

	"github.com/spf13/pflag"

	"shadercache/cli/config"
	"shadercache/cli/dump"
	"shadercache/coordinator/wire"
)

// A flag with the name of a key of config.Settings sets that key, and is read from there.

func addSettingFlags(flags *pflag.FlagSet) {
	flags.String("config", "", "config `FILE` (default "+config.DefaultFile()+")")
	flags.String("data-dir", "", "`FOLDER` of the index and, by default, the store")
	flags.Bool("json", false, "print the result as JSON")
	flags.String("server", "", "use the coordinator at this `URL`, not the data folder")
	flags.String("token", "", "`TOKEN` for the server; SHADERCACHE_TOKEN keeps it out of the process list")
	flags.String("tls-ca", "", "`FILE` of the certificates to trust for the server")
	flags.String("store", "", "`FOLDER` or s3://BUCKET[/PREFIX] (default: in the data folder)")
	flags.String("s3-endpoint", "", "`URL` of the S3 server")
	flags.String("log-level", "", "`LEVEL` to log from: debug, info, warn or error")
}

func addWorkerFlags(flags *pflag.FlagSet) {
	flags.Int("threads", 0, "translate `N` shaders at once (default: one for each core)")
	flags.String("shader-timeout", "", "give up on a shader after this `TIME` (default 30s)")
}

func addClusterFlags(flags *pflag.FlagSet) {
	flags.String("nats", "", "`URL` of a NATS server with JetStream")
	flags.String("nats-creds", "", "NATS credentials `FILE`")
	flags.String("nats-ca", "", "`FILE` of the certificates to trust for NATS")
	flags.String("nats-cert", "", "client certificate `FILE` for NATS")
	flags.String("nats-key", "", "key `FILE` of --nats-cert")
	flags.String("s3-region", "", "`REGION` of the bucket")
	flags.String("s3-timeout", "", "give up on an attempt at an S3 request after this `TIME` (default 1m)")
	flags.Bool("s3-instance-role", false, "allow S3 credentials from the cloud's metadata service")
	flags.String("log-format", "", "`FORMAT` of the log: text or json")
}

func addProfileFlag(flags *pflag.FlagSet, usage string) { flags.StringSlice("profile", nil, usage) }

// targets returns the profiles to build, with the config file's meanings and fixes.
func (a *app) targets() wire.Targets {
	return wire.Targets{Profiles: a.settings.ProfileNames(), Defined: a.settings.DefinedProfiles(), Fixes: a.settings.Fixes}
}

// oneProfile returns the only profile that is set, or else "".
func (a *app) oneProfile(flags *pflag.FlagSet) (string, error) {
	switch names := a.settings.Profile; {
	case len(names) == 1:
		return strings.TrimSpace(names[0]), nil
	case flags.Changed("profile"):
		return "", usageError("this command takes one --profile")
	}
	return "", nil
}

// consoleFlags say what a console shader's own files do not.
type consoleFlags struct {
	options   dump.ConsoleOptions
	stateFile string
}

func (c *consoleFlags) add(flags *pflag.FlagSet) {
	flags.Func("isa", "instruction set `NAME` of raw console code: gcn or rdna2", func(name string) error {
		return c.options.ISA.UnmarshalText([]byte(name))
	})
	flags.Func("stage", "stage `NAME` of raw console code: vertex, hull, domain, geometry, pixel or compute", func(name string) error {
		return c.options.Stage.UnmarshalText([]byte(name))
	})
	flags.StringVar(&c.stateFile, "state", "", "state `FILE` to use in place of the one beside each console shader")
}

func (c *consoleFlags) dumpOptions(a *app) (options dump.Options, err error) {
	if c.stateFile != "" && c.options.State == nil {
		c.options.State, err = dump.ReadStateFile(c.stateFile)
	}
	return dump.Options{Stdin: a.stdin, Console: c.options}, err
}
