package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/driver"
)

// driverFlags are the flags of every command that loads a real driver.
type driverFlags struct {
	icds    []string
	timeout time.Duration
}

// addICD registers --icd.
func (f *driverFlags) addICD(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.icds, "icd", nil,
		"load the OpenCL driver at `PATH` in place of the registered ones: a library, an .icd file or a folder of them; may be repeated")
}

// addTimeout registers --timeout.
func (f *driverFlags) addTimeout(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&f.timeout, "timeout", driver.DefaultTimeout, "how long a driver may take over one case")
}

// options sends the driver package's warnings to standard error.
func (f *driverFlags) options(cmd *cobra.Command) (driver.Options, error) {
	if cmd.Flags().Changed("timeout") && f.timeout <= 0 {
		return driver.Options{}, fmt.Errorf("--timeout %v is not a positive time, such as 30s", f.timeout)
	}
	notify := func(message string) { cmd.PrintErrln("climage: warning:", message) }
	return driver.Options{ICDs: f.icds, Timeout: f.timeout, Notify: notify}, nil
}
