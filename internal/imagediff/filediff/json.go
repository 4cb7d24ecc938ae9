package filediff

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/imagejson"
)

// These types are the JSON report, version 1. Keys may be added to it, and none may change.
type (
	jsonReport struct {
		Version   int                 `json:"climage_diff"`
		Status    string              `json:"status"`
		Tolerance texeldiff.Tolerance `json:"tolerance"`
		Files     []jsonFile          `json:"files"`
		Skipped   []string            `json:"skipped,omitempty"`
		// SkipReasons has one for each of Skipped.
		SkipReasons []string `json:"skip_reasons,omitempty"`
		Incomplete  string   `json:"incomplete,omitempty"`
	}
	jsonFile struct {
		Name      string          `json:"name"`
		Status    Status          `json:"status"`
		Summary   string          `json:"summary"`
		Want      string          `json:"want"`
		Got       string          `json:"got"`
		WantImage json.RawMessage `json:"want_image,omitempty"`
		GotImage  json.RawMessage `json:"got_image,omitempty"`
		// Tolerance is there if a rule gave the file one of its own.
		Tolerance *texeldiff.Tolerance `json:"tolerance,omitempty"`
		*jsonFigures
		Notices []string `json:"notices,omitempty"`
	}
	jsonFigures struct {
		Texels    int64   `json:"texels"`
		Differing int64   `json:"differing"`
		Beyond    int64   `json:"beyond"`
		RMSE      float64 `json:"rmse"`
		// PSNR is left out where it is infinite.
		PSNR     *float64      `json:"psnr,omitempty"`
		Peak     *float64      `json:"peak,omitempty"`
		Suspects []jsonSuspect `json:"suspects"`
		Channels []jsonChannel `json:"channels"`
		Worst    []jsonTexel   `json:"worst"`
		Largest  []jsonTexel   `json:"largest,omitempty"`
		Clusters int           `json:"clusters"`
		Regions  []jsonRegion  `json:"regions"`
	}
	jsonSuspect struct {
		Name       string              `json:"name"`
		Text       string              `json:"text"`
		Benign     bool                `json:"benign,omitempty"`
		AdmittedBy texeldiff.Tolerance `json:"admitted_by,omitzero"`
	}
	jsonChannel struct {
		Name      string   `json:"name"`
		Differing int64    `json:"differing"`
		Beyond    int64    `json:"beyond"`
		NonFinite int64    `json:"non_finite"`
		MaxCodes  *float64 `json:"max_codes,omitempty"`
		MaxULPs   *float64 `json:"max_ulp,omitempty"`
		MaxAbs    float64  `json:"max_abs"`
		MeanAbs   float64  `json:"mean_abs"`
		Bias      float64  `json:"bias"`
	}
	jsonTexel struct {
		X     int               `json:"x"`
		Y     int               `json:"y"`
		Z     int               `json:"z"`
		Level int               `json:"level"`
		Want  []json.RawMessage `json:"want"`
		Got   []json.RawMessage `json:"got"`
	}
	jsonRegion struct {
		Level  int    `json:"level"`
		Min    [3]int `json:"min"`
		Max    [3]int `json:"max"`
		Texels int64  `json:"texels"`
	}
)

// WriteJSON writes the report for programs.
func (r *Report) WriteJSON(w io.Writer) error {
	out := jsonReport{Version: 1, Status: r.Outcome(), Tolerance: r.Tolerance, Files: []jsonFile{}, Incomplete: r.Incomplete}
	for _, skip := range r.Skipped {
		out.Skipped = append(out.Skipped, skip.Path)
		out.SkipReasons = append(out.SkipReasons, skip.Reason)
	}
	for _, e := range r.Entries {
		file := jsonFile{Name: e.Name, Status: e.Status, Summary: e.Summary(), Want: e.Want, Got: e.Got, Notices: e.Notices}
		if e.Rule != "" {
			file.Tolerance = &e.Tolerance
		}
		if e.Result != nil {
			file.WantImage, file.GotImage = imagejson.Object(e.Result.Want), imagejson.Object(e.Result.Got)
		}
		if e.Result != nil && e.Result.Mismatch == "" {
			file.jsonFigures = figures(e.Result)
		}
		out.Files = append(out.Files, file)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(out)
}

func figures(r *texeldiff.Result) *jsonFigures {
	f := &jsonFigures{
		Texels: r.Texels, Differing: r.Differing, Beyond: r.Beyond, Clusters: r.Clusters, RMSE: r.RMSE,
		Suspects: []jsonSuspect{}, Regions: []jsonRegion{},
	}
	if r.RMSE > 0 {
		f.PSNR = new(r.PSNR())
		f.Peak = &r.Peak
	}
	for _, s := range r.Suspects {
		f.Suspects = append(f.Suspects, jsonSuspect{s.Name, s.Say(texeldiff.Tolerance.Flags), s.Benign, s.AdmittedBy})
	}
	for _, ch := range r.Channels {
		out := jsonChannel{ch.Name, ch.Differing, ch.Beyond, ch.NonFinite, nil, nil, ch.MaxAbs, ch.MeanAbs, ch.Bias}
		if ch.HasCodes {
			out.MaxCodes = &ch.MaxCodes
		}
		if ch.HasULPs {
			out.MaxULPs = &ch.MaxULPs
		}
		f.Channels = append(f.Channels, out)
	}
	// NaN and the infinities are strings, as in case files.
	color := func(values [4]float64) (words []json.RawMessage) {
		for _, v := range values {
			word := r.Number(v)
			if !num.Finite(v) {
				word = `"` + strings.TrimPrefix(word, "+") + `"`
			}
			words = append(words, json.RawMessage(word))
		}
		return words
	}
	list := func(texels []texeldiff.Texel) []jsonTexel {
		out := []jsonTexel{}
		for _, t := range texels {
			out = append(out, jsonTexel{t.Point.X, t.Point.Y, t.Point.Z, t.Level, color(t.Want), color(t.Got)})
		}
		return out
	}
	f.Worst = list(r.Worst)
	f.Largest = list(r.Largest)
	for _, region := range r.Regions {
		first, last := region.Min, region.Max
		f.Regions = append(f.Regions, jsonRegion{region.Level, [3]int{first.X, first.Y, first.Z}, [3]int{last.X, last.Y, last.Z}, region.Texels})
	}
	return f
}
