package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"shadercache/distribution"
)

type keygenResult struct {
	Key         string `json:"key"`
	PublicKey   string `json:"public_key"`
	Fingerprint string `json:"fingerprint"`
}

func (a *app) keygenCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "keygen --out KEY",
		Short: "Make the key that signs what you publish",
		Long:  "Keygen writes an Ed25519 key to KEY, and its public half to KEY.pub. It replaces neither.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if out == "" {
				return usageError("give --out KEY")
			}
			if err := os.MkdirAll(filepath.Dir(out), 0o700); err != nil {
				return err
			}
			public, err := distribution.GenerateKey(out)
			if err != nil {
				return err
			}
			result := keygenResult{out, out + distribution.PublicSuffix, distribution.Fingerprint(public)}
			return show(a, result, func(w io.Writer) {
				fmt.Fprintf(w, "Wrote the key %s. Keep %s secret and backed up; give %s to players.\n", result.Fingerprint, result.Key, result.PublicKey)
			})
		},
	}
	command.Flags().StringVarP(&out, "out", "o", "", "`KEY` file to write")
	return command
}
