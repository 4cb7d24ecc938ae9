package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// heatMaps is where --heatmap writes: one file, or a folder with one for each mismatch.
type heatMaps struct {
	path     string
	inFolder bool
}

// clear removes the heat maps of earlier runs, which would pass for this one's. want and got stay as they are.
func (h heatMaps) clear(want, got string) error {
	switch {
	case h.path == "":
		return nil
	case h.inFolder && (h.path == standardStream || filediff.Within(want, h.path) || filediff.Within(got, h.path)):
		return errors.New("--heatmap must name a folder outside the two that are compared")
	case h.path == standardStream || samePath(h.path, want) || samePath(h.path, got):
		return nil
	}
	return filepath.WalkDir(h.path, func(path string, entry fs.DirEntry, err error) error {
		isInput := filediff.Within(want, path) || filediff.Within(got, path)
		isNamed := path == h.path || strings.HasSuffix(path, filediff.HeatMapSuffix)
		if err == nil && entry.Type().IsRegular() && isNamed && !isInput && filediff.IsHeatMap(path) {
			return os.Remove(path)
		}
		return nil
	})
}

func (h heatMaps) write(cmd *cobra.Command, name string, c *texeldiff.Comparison) error {
	path := h.path
	switch {
	case path == "":
		return nil
	case c.Mismatch != "":
		note(cmd, name, "there is no heat map, since no texel was compared")
		return nil
	case h.inFolder:
		path = filepath.Join(path, filepath.FromSlash(name)+filediff.HeatMapSuffix)
		if err := errors.Join(checkOutput("heatmap", path, nil), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
			return err
		}
	}
	return writeOutput(cmd, path, func(w io.Writer) error { return filediff.WriteHeatMap(w, c) })
}
