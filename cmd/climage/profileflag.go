package main

import (
	"github.com/spf13/cobra"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
)

// profileFlag chooses the device that the model stands for.
type profileFlag struct{ name string }

func (f *profileFlag) addFlags(cmd *cobra.Command) {
	var names []string
	for _, p := range device.Profiles() {
		names = append(names, p.Name)
	}
	cmd.Flags().StringVar(&f.name, "profile", names[0], "model the device `P`; the profiles are "+text.List(names))
	_ = cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

func (f *profileFlag) profile() (device.Profile, error) { return device.LookupProfile(f.name) }
