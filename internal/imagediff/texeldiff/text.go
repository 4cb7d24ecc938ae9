package texeldiff

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
)

// Summary gives the verdict's grounds in one line.
func (r *Result) Summary() string {
	switch {
	case r.Mismatch != "":
		return r.Mismatch
	case r.Judged:
		return fmt.Sprintf("%d of %s failed, and %d are undecided", r.Beyond, text.Count(r.Texels, "texel"), r.Undecided)
	case r.Differing == 0:
		return text.Count(r.Texels, "texel") + " compared, none differs"
	}
	clauses := []string{r.counts()}
	if r.byImage && r.NonFinite > 0 {
		clauses = append(clauses, fmt.Sprintf("%d in a NaN or an infinity", r.NonFinite))
	}
	if r.PastHard > 0 {
		clauses = append(clauses, fmt.Sprintf("%d by more than the hard bound of %v", r.PastHard, r.Tolerance.Hard))
	}
	if r.Tolerance.RMSE > 0 {
		clauses = append(clauses, fmt.Sprintf("RMSE %.4g is %s %v", r.RMSE, either(r.meetsRMSE(), "within", "above"), r.Tolerance.RMSE))
	}
	if r.Tolerance.PSNR > 0 {
		clauses = append(clauses, fmt.Sprintf("PSNR %.2f dB %s %v", r.PSNR(), either(r.meetsPSNR(), "reaches", "is below"), r.Tolerance.PSNR))
	}
	return strings.Join(clauses, "; ")
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// counts says how many texels differ, and how many may.
func (r *Result) counts() string {
	texels, bounds := text.Count(r.Texels, "texel"), r.Tolerance.String()
	if r.Beyond == 0 {
		return fmt.Sprintf("%d of %s differ, none by more than %s", r.Differing, texels, bounds)
	}
	if bounds != "" {
		bounds = " by more than " + bounds
	}
	s := fmt.Sprintf("%d of %s differ%s (%.3g%%)", r.Beyond, texels, bounds, 100*float64(r.Beyond)/float64(r.Texels))
	if r.Outliers > 0 {
		s += fmt.Sprintf(", and %d may", r.Outliers)
	}
	return s
}

// Errors gives the figures for the whole image, or is "" if no finite value differs.
func (r *Result) Errors() string {
	if r.RMSE == 0 {
		return ""
	}
	return fmt.Sprintf("RMSE %.4g, PSNR %.2f dB against a peak of %.6g", r.RMSE, r.PSNR(), r.Peak)
}

// A TexelList is one of a result's lists of texels, with its heading.
type TexelList struct {
	Heading string
	Texels  []Texel
}

// TexelLists returns the lists that are not empty.
func (r *Result) TexelLists() []TexelList {
	switch {
	case r.Largest != nil:
		return []TexelList{{"worst, by ulps", r.Worst}, {"largest errors", r.Largest}}
	case r.Worst != nil:
		return []TexelList{{"worst" + r.Unit(), r.Worst}}
	}
	return nil
}

// linesShown keeps the details of a mismatch on one screen.
const linesShown = 5

// Details says why, where and by how much the images differ, in lines that each end in a line feed.
func (r *Result) Details() string { return r.DetailsWith(Tolerance.Flags) }

// DetailsWith is [Result.Details] with another way to spell a tolerance.
func (r *Result) DetailsWith(spell func(Tolerance) string) string {
	var b strings.Builder
	for _, s := range r.Suspects {
		fmt.Fprintf(&b, "suspect %s: %s\n", s.Name, s.Say(spell))
	}
	if r.Differing == 0 {
		return b.String()
	}
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range r.ChannelTable() {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	if figures := r.Errors(); figures != "" {
		fmt.Fprintln(table, figures)
	}
	for _, list := range r.TexelLists() {
		fmt.Fprintf(table, "%s:\n", list.Heading)
		for _, t := range list.Texels[:min(len(list.Texels), linesShown)] {
			fmt.Fprintf(table, "  %s\twant %s\tgot %s\n", r.Place(t.Level, t.Point), r.Color(t.Want), r.Color(t.Got))
		}
	}
	for i, region := range r.Regions[:min(len(r.Regions), linesShown)] {
		if i == 0 {
			fmt.Fprintf(table, "in %s:\n", text.Count(r.Clusters, "cluster"))
		}
		fmt.Fprintf(table, "  %s\t%s\n", r.Extent(region), text.Count(region.Texels, "texel"))
	}
	_ = table.Flush() // A builder takes everything.
	return b.String()
}

// ChannelTable returns a row of headings, and one for each channel. It has only the columns that say something.
func (r *Result) ChannelTable() [][]string {
	rows := make([][]string, 1+len(r.Channels))
	add := func(heading string, shown func(Channel) bool, cell func(Channel) string) {
		if !slices.ContainsFunc(r.Channels, shown) {
			return
		}
		rows[0] = append(rows[0], heading)
		for i, ch := range r.Channels {
			rows[1+i] = append(rows[1+i], cell(ch))
		}
	}
	always := func(Channel) bool { return true }
	add("channel", always, func(ch Channel) string { return ch.Name })
	add("differ", always, func(ch Channel) string { return fmt.Sprint(ch.Differing) })
	add("beyond", func(Channel) bool { return !r.Tolerance.exact() }, func(ch Channel) string { return fmt.Sprint(ch.Beyond) })
	add("NaN/Inf", func(ch Channel) bool { return ch.NonFinite > 0 }, func(ch Channel) string { return fmt.Sprint(ch.NonFinite) })
	add("max codes", func(ch Channel) bool { return ch.HasCodes }, func(ch Channel) string { return steps(ch.MaxCodes) })
	add("max ulps", func(ch Channel) bool { return ch.HasULPs }, func(ch Channel) string { return steps(ch.MaxULPs) })
	add("max abs", always, func(ch Channel) string { return fmt.Sprintf("%.4g", ch.MaxAbs) })
	add("mean abs", always, func(ch Channel) string { return fmt.Sprintf("%.4g", ch.MeanAbs) })
	add("bias", always, func(ch Channel) string { return fmt.Sprintf("%.4g", ch.Bias) })
	return rows
}

// steps rounds up, so that a tolerance of the figure shown is enough.
func steps(n float64) string {
	if n >= 1e12 {
		return fmt.Sprintf("%.3g", n)
	}
	return strconv.FormatFloat(math.Ceil(n*100)/100, 'f', -1, 64)
}

// Unit is what a heading must add if [Result.Color] writes codes.
func (r *Result) Unit() string {
	if r.inCodes {
		return ", in codes"
	}
	return ""
}

// Color writes the components of a texel that either image stores.
func (r *Result) Color(values [4]float64) string {
	var shown []float64
	for _, ch := range r.Channels {
		i := strings.Index(componentNames, ch.Name)
		if r.inCodes {
			values[i] = r.rules[i].code(values[i])
		}
		shown = append(shown, values[i])
	}
	if r.inCodes {
		return Tuple(formats.Format{}, shown)
	}
	return "(" + text.Join(shown, r.Number) + ")"
}

// Number writes a value of either image.
func (r *Result) Number(v float64) string {
	if r.inDoubles {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return Number(r.Want.Format, v)
}

// Tuple writes values read from format f, each in the shortest form that gives it back.
func Tuple(f formats.Format, values []float64) string {
	return "(" + text.Join(values, func(v float64) string { return Number(f, v) }) + ")"
}

// Number writes a value read from format f.
func Number(f formats.Format, v float64) string {
	if f.Class() == formats.ClassFloat {
		return strconv.FormatFloat(v, 'g', -1, 32)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// Place names a texel: "(3, 4) layer 1 level 2".
func (r *Result) Place(level int, p image.Point) string {
	coordinates := []int{p.X, p.Y, p.Z}[:r.Want.Type.Axes()]
	place := "(" + text.Join(coordinates, strconv.Itoa) + ")"
	if r.Want.Type != image.Type3D {
		place += r.slice(p.Z)
	}
	return place + r.level(level)
}

// Extent names a region by its corners.
func (r *Result) Extent(region Region) string {
	first, last := r.Place(region.Level, region.Min), r.Place(region.Level, region.Max)
	if region.Min == region.Max {
		return first
	}
	if region.Min.Z == region.Max.Z {
		first = first[:strings.Index(first, ")")+1]
	}
	return strings.TrimSuffix(first, r.level(region.Level)) + " to " + last
}

// Title names a slice, or is "" if the image has no other.
func (r *Result) Title(s Slice) string {
	if r.Want.Type == image.Type1DArray {
		return "a row for each layer" + r.level(s.Level)
	}
	return strings.TrimSpace(r.slice(s.Z) + r.level(s.Level))
}

func (r *Result) slice(z int) string {
	faces := [image.Faces]string{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}
	switch t := r.Want.Type; {
	case t == image.Type3D:
		return fmt.Sprintf(" slice %d", z)
	case t == image.TypeCube:
		return " face " + faces[z]
	case t == image.TypeCubeArray:
		return fmt.Sprintf(" layer %d face %s", z/image.Faces, faces[z%image.Faces])
	case t.IsArray():
		return fmt.Sprintf(" layer %d", z)
	}
	return ""
}

func (r *Result) level(level int) string {
	if r.Want.MipLevels > 1 {
		return fmt.Sprintf(" level %d", level)
	}
	return ""
}
