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
	device, json string
	formats      bool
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
	cmd.Flags().StringVar(&f.json, "json", "", "write everything as JSON to `OUT`, or with - to standard output in place of the text")
	return cmd
}

func (f *devicesFlags) run(cmd *cobra.Command) error {
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	found, err := inventory.Take(ctx, f.device, options)
	if err != nil {
		return err
	}
	if err := f.write(cmd, found); err != nil {
		return err
	}
	if len(found.Devices) == 0 {
		return errors.New(strings.Join(append([]string{"no device was found"}, found.Problems...), "\n"))
	}
	for _, problem := range found.Problems {
		cmd.PrintErrln("note:", driver.PrintableLines(problem))
	}
	return nil
}

func (f *devicesFlags) write(cmd *cobra.Command, found *inventory.Inventory) error {
	if f.json != standardStream {
		if _, err := io.WriteString(cmd.OutOrStdout(), found.Text(f.formats)); err != nil || f.json == "" {
			return err
		}
	}
	return writeOutput(cmd, f.json, func(w io.Writer) error {
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		return e.Encode(found)
	})
}
