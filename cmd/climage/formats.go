package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
)

func newFormats() *cobra.Command {
	var list reports
	cmd := &cobra.Command{
		Use:   "formats [ORDER | TYPE | ORDER/TYPE]...",
		Short: "List the legal image formats and their layouts",
		Long: `List the legal image formats: each one's size, the built-ins that read it, the bits that its
channels take in a little-endian element, what a read returns, and its border color.`,
		Example: `  climage formats
  climage formats BGRA UNORM_SHORT_565 RGBA/HALF_FLOAT`,
		RunE: func(cmd *cobra.Command, args []string) error {
			layouts, err := selectLayouts(args)
			if err != nil {
				return err
			}
			if list.json.path != "" {
				return writeLayouts(cmd, &list, layouts)
			}
			return printLayouts(cmd.OutOrStdout(), layouts)
		},
	}
	list.addJSONFlag(cmd, `{"climage_formats":1,"formats":[]}`, "write the list as JSON to `OUT` instead; - is standard output")
	return cmd
}

// formatLayout is one row of the list.
type formatLayout struct {
	Order       string `json:"order"`
	Type        string `json:"channel_type"`
	OrderNumber uint32 `json:"order_number"`
	TypeNumber  uint32 `json:"channel_type_number"`
	// Pixels take Bytes. It is 1 but for the RAW types.
	Bytes    int             `json:"bytes"`
	Pixels   int             `json:"pixels"`
	Class    string          `json:"class"`
	Channels []channelLayout `json:"channels"`
	Read     []string        `json:"read"`
	Border   [4]float64      `json:"border"`
}

type channelLayout struct {
	Name     string `json:"name"`
	Encoding string `json:"encoding"`
	Offset   int    `json:"offset"`
	Bits     int    `json:"bits"`
}

// selectLayouts returns the formats that any of the words names, or all of them.
func selectLayouts(words []string) ([]formatLayout, error) {
	var wanted []formats.Format // A part that is 0 matches anything.
	for _, word := range words {
		f, err := parseFormatPart(word)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, f)
	}
	var layouts []formatLayout
	for _, f := range formats.All() {
		matches := func(w formats.Format) bool {
			return (w.Order == 0 || w.Order == f.Order) && (w.Type == 0 || w.Type == f.Type)
		}
		if wanted == nil || slices.ContainsFunc(wanted, matches) {
			layouts = append(layouts, layoutOf(f))
		}
	}
	return layouts, nil
}

func parseFormatPart(word string) (formats.Format, error) {
	if strings.Contains(word, "/") {
		return formats.Parse(word)
	}
	if order, err := formats.ParseOrder(word); err == nil {
		return formats.Format{Order: order}, nil
	}
	if channelType, err := formats.ParseChannelType(word); err == nil {
		return formats.Format{Type: channelType}, nil
	}
	var names []string
	for _, f := range formats.All() {
		names = append(names, f.Order.String(), f.Type.String())
	}
	return formats.Format{}, fmt.Errorf("%s is no channel order or type; the nearest is %s", text.Quote(word), text.Nearest(word, names))
}

func layoutOf(f formats.Format) formatLayout {
	codec, _ := f.Codec() // The format is legal.
	l := formatLayout{
		Order: f.Order.String(), Type: f.Type.String(), OrderNumber: uint32(f.Order), TypeNumber: uint32(f.Type),
		Class: f.Class().String(), Border: judge.Numbers(codec.Border(), f.Class()),
	}
	l.Pixels, l.Bytes = codec.Group()
	for _, ch := range codec.Channels() {
		l.Channels = append(l.Channels, channelLayout{judge.ComponentName(ch.Component)[:1], ch.Encoding.String(), ch.Offset, ch.Bits})
	}
	for k, from := range codec.Swizzle() {
		switch {
		case from >= 0:
			l.Read = append(l.Read, judge.ComponentName(from)[:1])
		case k == 3:
			l.Read = append(l.Read, "1")
		default:
			l.Read = append(l.Read, "0")
		}
	}
	return l
}

func printLayouts(w io.Writer, layouts []formatLayout) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FORMAT\tBYTES\tBUILT-IN\tBITS\tREADS AS\tBORDER")
	for _, l := range layouts {
		size, bits := fmt.Sprint(l.Bytes), make([]string, len(l.Channels))
		for i, ch := range l.Channels {
			bits[i] = fmt.Sprintf("%s %d:%d", ch.Name, ch.Offset+ch.Bits-1, ch.Offset)
		}
		if l.Pixels > 1 {
			size, bits = fmt.Sprintf("%d per %d", l.Bytes, l.Pixels), []string{"high bytes, then the low bits"}
		}
		fmt.Fprintf(table, "%s/%s\t%s\tread_image%s\t%s\t(%s)\t(%g, %g, %g, %g)\n", l.Order, l.Type, size, l.Class,
			strings.Join(bits, ", "), strings.Join(l.Read, ", "), l.Border[0], l.Border[1], l.Border[2], l.Border[3])
	}
	return table.Flush()
}

func writeLayouts(cmd *cobra.Command, list *reports, layouts []formatLayout) error {
	if _, err := list.start(cmd); err != nil {
		return err
	}
	write := func(w io.Writer) error {
		return json.NewEncoder(w).Encode(struct {
			Version int            `json:"climage_formats"`
			Formats []formatLayout `json:"formats"`
		}{1, layouts})
	}
	return list.finish(cmd, reportWriters{json: write}, nil)
}
