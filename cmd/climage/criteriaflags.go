package main

import (
	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/verify"
)

// criteriaFlags choose what cases are held to.
type criteriaFlags struct {
	tolerance string
	// exact is nil unless the flag is given, so that an empty name is an error.
	exact *string
}

func (f *criteriaFlags) addFlags(cmd *cobra.Command) {
	addToleranceFlag(cmd, &f.tolerance)
	cmd.Flags().Func("exact", "demand the very bits of the profile `P`, such as nvidia-h100", func(name string) error {
		f.exact = &name
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("exact", "tolerance")
}

func addToleranceFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "tolerance", judge.Default().Name, "the bound `NAME` where the specification sets none: default, cts or strict")
}

func (f *criteriaFlags) criteria() (verify.Criteria, error) {
	if f.exact != nil {
		return verify.Exact(*f.exact)
	}
	tolerance, err := judge.ParseTolerance(f.tolerance)
	return verify.Criteria{Tolerance: tolerance}, err
}
