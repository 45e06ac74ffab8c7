package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

type verifyResult struct {
	wire.Verified
	Repaired []wire.Problem `json:"repaired,omitempty"`
	// Lost are problems that the repair could clear away but not undo.
	Lost []wire.Problem `json:"lost,omitempty"`
}

func (a *app) verifyCommand() *cobra.Command {
	var repair bool
	command := &cobra.Command{
		Use:   "verify",
		Short: "Read the whole store, and find what is damaged or missing",
		Long: `Verify reads every object, hashes every shader and module, and checks that each game has
all that it should. It exits with 1 if a problem remains.

With --repair, it keeps what is sound of damaged packs and builds lost modules again from
their sources. A lost source comes back only by submitting its dump again.`,
		Args: cobra.NoArgs,
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, _ []string) error {
			result, err := a.verify(ctx, session, repair)
			if err == nil {
				err = show(a, result, result.describe)
			}
			switch left := len(result.Problems) + len(result.Lost); {
			case err != nil || left == 0:
				return err
			case repair:
				return fmt.Errorf("%s could not be repaired", count(left, "problem"))
			default:
				return fmt.Errorf("found %s; `shadercache verify --repair` mends what it can", count(left, "problem"))
			}
		}),
	}
	command.Flags().BoolVar(&repair, "repair", false, "mend what is found")
	addWorkerFlags(command.Flags())
	return command
}

// verify reads the store again after a repair, so that it reports only what it has seen mended.
func (a *app) verify(ctx context.Context, session *node.Session, repair bool) (result verifyResult, err error) {
	found, err := session.Verify(ctx, repair)
	if err != nil || !repair || len(found.Problems) == 0 {
		return verifyResult{Verified: found}, err
	}
	a.noteLifted(found.Jobs...)
	if err := a.await(ctx, session, found.Jobs); err != nil {
		return result, err
	}
	if result.Verified, err = session.Verify(ctx, false); err != nil {
		return result, err
	}
	result.Jobs = found.Jobs
	for _, problem := range found.Problems {
		if problem.Final {
			result.Lost = append(result.Lost, problem)
		} else if !slices.ContainsFunc(result.Problems, problem.SameKind) {
			result.Repaired = append(result.Repaired, problem)
		}
	}
	return result, nil
}

func (r verifyResult) describe(w io.Writer) {
	list := func(heading string, problems []wire.Problem) {
		for _, p := range problems {
			fmt.Fprintf(w, "%s\t%s\t%s\n", heading, cmp.Or(p.Object, p.Game), printable(p.What))
		}
	}
	list("repaired", r.Repaired)
	list("lost", r.Lost)
	list("problem", r.Problems)
	fmt.Fprintf(w, "Checked %s, %s: %s\n", count(r.Objects, "object"), size(r.Bytes), count(len(r.Problems)+len(r.Lost), "problem"))
}
