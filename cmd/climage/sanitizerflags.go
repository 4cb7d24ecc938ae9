package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/sanitize"
)

// sanitizerFlags are the flags of every command that runs kernels.
type sanitizerFlags struct {
	off            bool
	allowed, extra []string
}

func (f *sanitizerFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.allowed, "allow", nil, "keep quiet about `RULE`; may be repeated")
	flags.StringSliceVar(&f.extra, "check", nil, "also report `RULE`, which is off by default; may be repeated")
	flags.BoolVar(&f.off, "no-sanitizer", false, "keep quiet about all rules, and run faster")
}

// options returns the device's options for the flags.
func (f *sanitizerFlags) options() ([]device.Option, error) {
	allowed, extra, err := f.rules()
	options := []device.Option{device.WithoutRules(allowed...), device.WithRules(extra...)}
	if f.off {
		options = append(options, device.WithoutSanitizer())
	}
	return options, err
}

func (f *sanitizerFlags) rules() (allowed, extra []device.Rule, err error) {
	if f.off && len(f.extra) > 0 {
		return nil, nil, errors.New("--check asks for a rule, but --no-sanitizer turns all off")
	}
	allowed, err = lookUpRules("allow", f.allowed)
	if err == nil {
		extra, err = lookUpRules("check", f.extra)
	}
	return allowed, extra, err
}

func lookUpRules(flag string, ids []string) (rules []device.Rule, err error) {
	for _, id := range ids {
		rule, err := sanitize.LookupRule(id)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
		rules = append(rules, device.Rule(rule))
	}
	return rules, nil
}
