package repro

import (
	"bytes"
	"embed"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
)

//go:embed c/*.c
var snippets embed.FS

// source is a C program in the making.
type source struct {
	// helpers names the snippets that the body calls. No other is included, since compilers warn of those.
	helpers      []string
	tables, body bytes.Buffer
}

func (s *source) use(names ...string) {
	for _, name := range names {
		if !slices.Contains(s.helpers, name) {
			s.helpers = append(s.helpers, name)
		}
	}
}

func snippet(name string) string {
	content, _ := snippets.ReadFile("c/" + name + ".c") // The names are our own.
	return string(content)
}

// line adds lines to the body of run.
func (s *source) line(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		s.body.WriteString(strings.TrimRight("    "+line, " ") + "\n")
	}
}

// table adds a constant array with one row on each line.
func (s *source) table(declaration string, rows []string) {
	fmt.Fprintf(&s.tables, "static const %s[] = {\n    %s,\n};\n\n", declaration, strings.Join(rows, ",\n    "))
}

// memory returns an expression for size bytes of host memory that begin with data.
func (s *source) memory(name string, data []byte, size uint64) string {
	if size == 0 {
		return "NULL"
	}
	s.use("memory")
	rows := byteRows(data[:min(uint64(len(data)), size)])
	if len(rows) == 0 {
		return fmt.Sprintf("memory(%d, NULL, 0)", size)
	}
	s.table("unsigned char "+name, rows)
	return fmt.Sprintf("memory(%d, %s, sizeof %s)", size, name, name)
}

// byteRows leaves out rows of zeros, which large images mostly consist of.
func byteRows(data []byte) []string {
	const perRow, digits = 16, "0123456789abcdef"
	var rows []string
	next := 0
	for at := 0; at < len(data); at += perRow {
		chunk := data[at:min(at+perRow, len(data))]
		if len(bytes.Trim(chunk, "\x00")) == 0 {
			continue
		}
		var row []byte
		if at != next {
			row = fmt.Appendf(row, "[%d] = ", at)
		}
		for _, b := range chunk {
			row = append(row, '0', 'x', digits[b>>4], digits[b&15], ',', ' ')
		}
		rows = append(rows, string(row[:len(row)-2]))
		next = at + perRow
	}
	return rows
}

var scalarTypes = map[formats.Class]string{formats.ClassFloat: "cl_float", formats.ClassInt: "cl_int", formats.ClassUint: "cl_uint"}

// numbers adds a kernel's input as the numbers that it holds, four to a row.
func (s *source) numbers(name string, data []byte, class formats.Class) string {
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	// C has no literal for a NaN's payload.
	if class == formats.ClassFloat && slices.ContainsFunc(words, func(w uint32) bool { return w&^(1<<31) > 0x7F800000 && w != 0x7FC00000 }) {
		class = formats.ClassUint
	}
	var rows []string
	for row := range slices.Chunk(words, 4) {
		rows = append(rows, text.Join(row, func(w uint32) string {
			return number(judge.Numbers(formats.Color{w}, class)[0], class == formats.ClassFloat)
		}))
	}
	s.table(scalarTypes[class]+" "+name, rows)
	return "(void *)" + name
}

// number writes a float32 or an integer as a literal of exactly that value.
func number(v float64, float bool) string {
	switch {
	case math.IsNaN(v):
		return "NAN"
	case math.IsInf(v, 1):
		return "INFINITY"
	case math.IsInf(v, -1):
		return "-INFINITY"
	case !float:
		return strconv.FormatFloat(v, 'f', 0, 64) + map[bool]string{true: ".0"}[math.Abs(v) >= 1<<62]
	}
	literal := strconv.FormatFloat(v, 'g', -1, 32)
	if !strings.ContainsAny(literal, ".e") {
		literal += ".0"
	}
	return literal + "f"
}

func rangeOf(r judge.Range, float bool) string {
	return "{" + number(r.Lo, float) + ", " + number(r.Hi, float) + "}"
}

// size writes a size_t. A negative argument of a case has wrapped around, and is shown as it was meant.
func size(v uint64) string {
	if int64(v) < 0 {
		return fmt.Sprintf("(size_t)%d", max(int64(v), -math.MaxInt64))
	}
	return strconv.FormatUint(v, 10)
}

func sizes(values []uint64) string { return "(size_t[]){" + text.Join(values, size) + "}" }

// quote is the only way by which outside text gets into a program: as a literal of plain ASCII that holds
// no trigraph, and nothing that a terminal would obey when it is printed.
func quote(s string) string {
	var b strings.Builder
	for _, c := range []byte(text.Printable(s)) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			b.Write([]byte{'\\', c})
		case c > '~':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

// constant writes an enum by name if every OpenCL 1.2 header has it, and otherwise by number.
func constant(prefix string, name fmt.Stringer, value, first, last uint32) string {
	if first <= value && value <= last {
		return prefix + name.String()
	}
	return fmt.Sprintf("0x%X /* %v */", value, name)
}

func formatOf(f formats.Format) string {
	return constant("CL_", f.Order, uint32(f.Order), uint32(formats.R), uint32(formats.RGBx)) + ", " +
		constant("CL_", f.Type, uint32(f.Type), uint32(formats.SnormInt8), uint32(formats.Float))
}

func typeOf(t image.Type) string {
	return constant("CL_MEM_OBJECT_", t, uint32(t), uint32(image.Type2D), uint32(image.Type1DBuffer))
}

func codeOf(code clerr.Code) string {
	if clerr.Ordinary(code) {
		return code.Error()
	}
	return strconv.Itoa(int(code))
}

// namedFlags are those that every OpenCL 1.2 header has.
const namedFlags = cases.KernelAccess | cases.HostPointer | cases.HostAccess

func flagsOf(flags device.Flags) string {
	if flags == 0 {
		return "0"
	}
	var words []string
	for _, bit := range cases.SplitFlags(flags) {
		if bit&namedFlags != 0 {
			words = append(words, "CL_MEM_"+bit.String())
		} else {
			words = append(words, fmt.Sprintf("%#x", uint64(bit)))
		}
	}
	return strings.Join(words, " | ")
}
