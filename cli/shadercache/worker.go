package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/storage/blob"
	"shadercache/worker"
)

func (a *app) workerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "worker --nats URL --store STORE",
		Short: "Translate and compile shards for a coordinator",
		Long: `Worker takes shards from NATS until it is stopped. It needs the coordinator's NATS server and
store, and keeps nothing of its own, so it may be started or killed at any time. It also
compiles for the Vulkan devices that its config file names.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if a.settings.NATS == "" || a.settings.Store == "" {
				return usageError("a worker needs the coordinator's --nats and --store")
			}
			return a.work(command.Context())
		},
	}
	addClusterFlags(command.Flags())
	addWorkerFlags(command.Flags())
	return command
}

func (a *app) work(ctx context.Context) error {
	options := a.nodeOptions(a.settings.LogLevel)
	store, err := blob.Open(ctx, string(a.settings.Store), node.BlobOptions(a.settings))
	if err != nil {
		return err
	}
	config, err := node.WorkerConfig(ctx, store, options)
	if err != nil {
		return err
	}
	config.StopWhenStuck = true
	config.Devices, err = node.OpenDevices(ctx, a.settings.Devices, options)
	if err != nil {
		return err
	}
	connected, closed := context.WithCancelCause(ctx)
	defer closed(nil)
	conn, err := node.ConnectNATS(a.settings, options.Log, closed)
	if err != nil {
		return err
	}
	defer conn.Close()
	w, err := worker.New(conn, config)
	if err != nil {
		return err
	}
	if err = w.Run(connected); ctx.Err() == nil {
		return cmp.Or(err, context.Cause(connected))
	}
	options.Log.Info("worker stopped")
	return err
}
