package main

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/driver/inventory"
)

type devicesFlags struct {
	driverFlags
	reports reports
	device  string
	formats bool
}

func newDevices() *cobra.Command {
	var f devicesFlags
	cmd := &cobra.Command{
		Use:   "devices",
		Short: "List the OpenCL and CUDA devices, with their versions, limits and formats",
		Long: `List the OpenCL and CUDA devices, with their versions, limits and formats.

The first line of each is a value for --device that picks it. Exit status 2 means that none was found.`,
		Example: `  climage devices
  climage devices --device opencl:pocl --formats
  climage devices --icd /opt/vendor/lib/libvendorocl.so --json -`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.addICD(cmd)
	cmd.Flags().StringVar(&f.device, "device", "", "show only the device `D`: opencl:TEXT or cuda:TEXT")
	cmd.Flags().BoolVar(&f.formats, "formats", false, "name every format and extension")
	f.reports.addJSONFlag(cmd, `{"climage_devices":1,"devices":[]}`, "write everything as JSON to `OUT`, or with - to standard output in place of the text")
	return cmd
}

func (f *devicesFlags) run(cmd *cobra.Command) error {
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	if _, err := f.reports.start(cmd, f.icds...); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	found, err := inventory.Take(ctx, f.device, options)
	if err != nil {
		return err
	}
	if f.reports.json.path != standardStream {
		cmd.Print(found.Text(f.formats))
	}
	var outcome error
	if len(found.Devices) == 0 {
		outcome = errors.New(strings.Join(append([]string{"no device was found"}, found.Problems...), "\n"))
	} else {
		for _, problem := range found.Problems {
			cmd.PrintErrln("note:", driver.PrintableLines(problem))
		}
	}
	write := func(w io.Writer) error {
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		return e.Encode(found)
	}
	return f.reports.finish(cmd, reportWriters{json: write}, outcome)
}
