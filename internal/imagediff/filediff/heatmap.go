package filediff

import (
	"fmt"
	"image/png"
	"io"
	"os"

	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// HeatMapSuffix ends the name of a heat map that is named after its golden.
const HeatMapSuffix = ".heatmap.png"

// WriteHeatMap writes a comparison's heat map as a PNG.
func WriteHeatMap(w io.Writer, c *texeldiff.Comparison) error {
	if c.Mismatch != "" {
		return fmt.Errorf("there is no heat map, since %s", c.Mismatch)
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, c.HeatMap())
}

// IsHeatMap reports whether the file at path is one that [WriteHeatMap] wrote.
func IsHeatMap(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	config, err := png.DecodeConfig(file)
	return err == nil && texeldiff.IsHeatPalette(config.ColorModel)
}
