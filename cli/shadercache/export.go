package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/distribution"
	"shadercache/internal/scratch"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/compiledcache"
)

type exportResult struct {
	Game   string `json:"game"`
	Format string `json:"format"`
	Out    string `json:"out"`
	wire.GameProfile
	Pipelines int   `json:"pipelines"`
	Bytes     int64 `json:"bytes"`
}

func (a *app) exportCommand() *cobra.Command {
	var format, out, variant string
	var what remote.Export
	command := &cobra.Command{
		Use:   "export GAME --out PATH",
		Short: "Write a game's cache file, a folder of its modules, or a Fossilize archive",
		Long: `Export writes one profile of a game, after waiting for its jobs.

The format "cache" is the file that an emulator loads. The format "dir" is a folder with
<shader id>.spv and its reflection, <shader id>.json, for each shader; a shader's further
entries are <shader id>.<guard hash>.spv and .json. The format "foz" is a Fossilize archive of
the modules and pipelines.

A game's captures are its profile "captured", which is the default if it has nothing else.`,
		Args: cobra.ExactArgs(1),
	}
	command.RunE = a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) (err error) {
		if !slices.Contains([]string{"cache", "dir", "foz"}, format) || out == "" {
			return usageError("give --out PATH, and --format cache, dir or foz")
		}
		if variant != "" {
			if format != "foz" {
				return usageError("--variant needs --format foz")
			}
			what.Profile = capturecache.Profile
		} else if what.Profile, err = a.oneProfile(command.Flags()); err != nil {
			return err
		}
		if compiledcache.IsProfile(what.Profile) && format != "cache" {
			return usageError("a compiled cache has only --format cache")
		}
		what.Game = args[0]
		if err := a.applyFixes(ctx, session, what.Game); err != nil {
			return err
		}
		var header wire.ExportHeader
		var bytes int64
		switch format {
		case "cache":
			header, bytes, err = exportCacheFile(ctx, session, what, out)
		case "dir":
			header, bytes, err = exportDir(ctx, session, what, out)
		case "foz":
			header, bytes, err = a.exportFossilize(ctx, session, what, variant, out)
		}
		if err != nil {
			return err
		}
		if unbuilt := header.Counts.Unbuilt; unbuilt > 0 {
			a.progress.note("warning: %s not built for this profile; to build them: %s",
				count(unbuilt, "shader"), a.suggest("rebuild", header.Game, "--profile", header.Profile.Name))
		}
		result := exportResult{header.Game, format, out, header.Counts, header.Pipelines, bytes}
		return show(a, result, result.describe)
	})
	flags := command.Flags()
	flags.StringVar(&format, "format", "cache", "`FORMAT` to write: cache, dir or foz")
	flags.StringVarP(&out, "out", "o", "", "`PATH` to write")
	flags.StringVar(&variant, "variant", "", "`ID` of the captured variant that a Fossilize archive takes (default: the most used)")
	flags.BoolVar(&what.Partial, "partial", false, "take what is built now, even if the game lacks modules")
	addProfileFlag(flags, "`PROFILE` to export (default: the game's only one, or else vulkan1.3)")
	return command
}

func (r exportResult) describe(w io.Writer) {
	// The counts of shaders are the whole profile's, and an archive has only one variant's.
	if compiledcache.IsProfile(r.Profile) || r.Profile == capturecache.Profile && r.Format == "foz" {
		fmt.Fprintf(w, "Wrote %s: %s of %s for %s, %s\n", r.Out, count(r.Pipelines, "pipeline"), r.Game, r.Profile, size(r.Bytes))
		return
	}
	fmt.Fprintf(w, "Wrote %s: %s and %s of %s for %s, %s", r.Out, count(r.Built, "shader"), count(r.Modules, "module"), r.Game, r.Profile, size(r.Bytes))
	if r.Pipelines > 0 {
		fmt.Fprintf(w, ", with %s", count(r.Pipelines, "pipeline"))
	}
	if without := r.Refused + r.Failed + r.Unbuilt; without > 0 {
		fmt.Fprintf(w, "; left out %s with no module", count(without, "shader"))
	}
	fmt.Fprintln(w)
}

func prepareFile(out string) error {
	// The finished file is renamed into place, which would replace a device or a pipe.
	if info, err := os.Stat(out); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; name the file to write, or give --format dir", out)
	}
	if distribution.IsPrivateKey(out) {
		return fmt.Errorf("%s is a private key, which cannot be made again; name another file", out)
	}
	return os.MkdirAll(filepath.Dir(out), 0o777)
}

func exportCacheFile(ctx context.Context, session *node.Session, what remote.Export, out string) (wire.ExportHeader, int64, error) {
	if err := prepareFile(out); err != nil {
		return wire.ExportHeader{}, 0, err
	}
	cache, header, err := exportCache(ctx, session, what, filepath.Dir(out))
	if err != nil {
		return header, 0, err
	}
	defer cache.Close()
	if err := cache.WriteFile(out); err != nil {
		return header, 0, err
	}
	info, err := os.Stat(out)
	if err != nil {
		return header, 0, err
	}
	return header, info.Size(), nil
}

// exportScratch returns a game's cache in a file that goes when it is closed, or the process ends.
func exportScratch(ctx context.Context, session *node.Session, what remote.Export, tempDir string) (*os.File, wire.ExportHeader, error) {
	cache, header, err := exportCache(ctx, session, what, tempDir)
	if err != nil {
		return nil, header, err
	}
	defer cache.Close()
	file, err := scratch.Write(tempDir, cache)
	return file, header, err
}

// exportCache returns a game's cache, ready to be written, which the caller must close.
func exportCache(ctx context.Context, session *node.Session, what remote.Export, tempDir string) (*cachefile.Writer, wire.ExportHeader, error) {
	return remote.Gather(tempDir, func(sink remote.Sink) (wire.ExportHeader, error) { return session.Export(ctx, what, sink) })
}
