package main

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

func (a *app) configCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config",
		Short: "Print the settings in force, with secrets hidden",
		Long: `Config prints, as JSON, the settings that flags, SHADERCACHE_* variables and the config file
give together. An empty or zero value stands for the default.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			encoder := json.NewEncoder(a.stdout)
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			return encoder.Encode(a.settings)
		},
	}
}
