package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/imagejson"
)

// infoReport is info's JSON, version 1.
type infoReport struct {
	Version    int         `json:"climage_info"`
	Files      []imageInfo `json:"files"`
	Status     string      `json:"status,omitempty"`
	Incomplete string      `json:"incomplete,omitempty"`
}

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
	var list reports
	cmd := &cobra.Command{
		Use:     "info FILE...",
		Short:   "Describe image files: type, format, size and each channel's range",
		Example: "  climage info golden.ktx2 dump.raw",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, paths []string) error { return runInfo(cmd, &files, paths, &list) },
	}
	list.addJSONFlag(cmd, `{"climage_info":1,"files":[]}`, "write the same as JSON to `OUT`; - is standard output")
	files.addFlags(cmd)
	return cmd
}

func runInfo(cmd *cobra.Command, files *imageFiles, paths []string, list *reports) error {
	if err := files.check(); err != nil {
		return err
	}
	out, err := list.start(cmd, withDescriptions(paths)...)
	if err != nil {
		return err
	}
	report := infoReport{Version: 1, Files: []imageInfo{}}
	var unread error
	for _, path := range paths {
		file, err := files.open(cmd, path)
		if err != nil {
			unread = errors.Join(unread, err)
			continue
		}
		img := file.Image
		info := imageInfo{path, file.Kind.String(), imagejson.Object(img.Descriptor()), img.Layout().ByteSize(), texeldiff.Ranges(img), file.Notices}
		report.Files = append(report.Files, info)
		printInfo(out, info, img)
		note(cmd, path, file.Notices...)
	}
	if unread == nil {
		files.noteUnused(cmd)
	} else {
		report.Status = "error"
		report.Incomplete = unread.Error()
	}
	write := func(w io.Writer) error { return json.NewEncoder(w).Encode(report) }
	return list.finish(cmd, reportWriters{json: write}, unread)
}

func printInfo(out io.Writer, info imageInfo, img *image.Image) {
	fmt.Fprintf(out, "%s: %s, %v, %s\n", text.Printable(info.Path), info.Kind, img, text.Count(info.Bytes, "byte"))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  channel\tmin\tmax\tmean\tNaN\tInf")
	for _, ch := range info.Channels {
		lowest := texeldiff.Number(img.Format(), ch.Min)
		highest := texeldiff.Number(img.Format(), ch.Max)
		fmt.Fprintf(table, "  %s\t%s\t%s\t%.6g\t%d\t%d\n", ch.Name, lowest, highest, ch.Mean, ch.NaNs, ch.Infinities)
	}
	_ = table.Flush() // run watches standard output.
}
