package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/imagejson"
)

// imageInfo is one file in info's JSON, version 1.
type imageInfo struct {
	Path     string            `json:"path"`
	Kind     string            `json:"kind"`
	Image    json.RawMessage   `json:"image"`
	Bytes    int               `json:"bytes"`
	Channels []texeldiff.Range `json:"channels"`
	Notices  []string          `json:"notices,omitempty"`
}

func newInfo() *cobra.Command {
	var files imageFiles
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "info FILE...",
		Short:   "Describe image files: type, format, size and each channel's range",
		Example: "  climage info golden.ktx2 dump.raw",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, paths []string) error { return runInfo(cmd, &files, paths, jsonPath) },
	}
	cmd.Flags().StringVar(&jsonPath, "json", "", "write the same as JSON to `OUT`; - is standard output")
	files.addFlags(cmd)
	return cmd
}

func runInfo(cmd *cobra.Command, files *imageFiles, paths []string, jsonPath string) error {
	out, err := checkOutputs(cmd, withDescriptions(paths))
	if err = errors.Join(err, files.check()); err != nil {
		return err
	}
	infos := []imageInfo{}
	for _, path := range paths {
		file, openErr := files.open(cmd, path)
		if err = errors.Join(err, openErr); openErr != nil {
			continue
		}
		img := file.Image
		info := imageInfo{path, file.Kind.String(), imagejson.Object(img.Descriptor()), img.Layout().ByteSize(), texeldiff.Ranges(img), file.Notices}
		infos = append(infos, info)
		fmt.Fprintf(out, "%s: %s, %v, %s\n", text.Printable(path), info.Kind, img, text.Count(info.Bytes, "byte"))
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "  channel\tmin\tmax\tmean\tNaN\tInf")
		for _, ch := range info.Channels {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%.6g\t%d\t%d\n", ch.Name, texeldiff.Number(img.Format(), ch.Min), texeldiff.Number(img.Format(), ch.Max), ch.Mean, ch.NaNs, ch.Infinities)
		}
		err = errors.Join(err, table.Flush())
		note(cmd, path, file.Notices...)
	}
	if err == nil {
		files.noteUnused(cmd)
	}
	if jsonPath == "" {
		return err
	}
	return errors.Join(err, writeOutput(cmd, jsonPath, func(w io.Writer) error {
		return json.NewEncoder(w).Encode(struct {
			Version int         `json:"climage_info"`
			Files   []imageInfo `json:"files"`
		}{1, infos})
	}))
}
