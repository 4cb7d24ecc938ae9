package lanes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/clc/ir"
)

// output holds what a block has printed, until it can be put in order.
type output struct {
	lines []line
	bytes int
	// epoch counts barriers.
	epoch int
}

type line struct {
	group, epoch, lane int
	text               string
}

// mostOutput is the most bytes that wait. A block that prints more is put in order a part at a time.
const mostOutput = 1 << 20

func (g *generator) print(in *ir.Instr) {
	operands := g.operands(in.Args)
	g.add(func(m *machine) bool {
		if m.printf == nil || m.printErr != nil {
			return true
		}
		args := make([]uint64, len(operands))
		for lane := range m.active.lanes {
			for i, o := range operands {
				args[i] = m.at(o, lane)
			}
			text := format(in, args, m.worker.String)
			m.output.lines = append(m.output.lines, line{lane / volume(m.layout.cell), m.output.epoch, lane, text})
			m.output.bytes += len(text) + 1
			if m.output.bytes > mostOutput {
				m.flushOutput()
			}
		}
		return true
	})
}

func (m *machine) flushOutput() {
	o := &m.output
	if len(o.lines) == 0 {
		return
	}
	slices.SortStableFunc(o.lines, func(a, b line) int { return cmp.Or(a.group-b.group, a.epoch-b.epoch, a.lane-b.lane) })
	all := make([]byte, 0, o.bytes)
	for _, l := range o.lines {
		all = append(all, l.text...)
	}
	o.lines, o.bytes = o.lines[:0], 0
	if _, err := m.printf.Write(all); err != nil {
		m.printErr = fmt.Errorf("printf: %w", err)
	}
}

// format gives the text of a Print, by the rules of C99. stringAt reads what %s points to.
func format(in *ir.Instr, args []uint64, stringAt func(ir.Pointer) string) string {
	var text strings.Builder
	next := 0
	for _, p := range in.Format {
		text.WriteString(p.Text)
		for i := range p.Count {
			if i > 0 {
				text.WriteByte(',')
			}
			text.WriteString(convert(p, in.Args[next].Type, args[next], stringAt))
			next++
		}
	}
	return text.String()
}

func convert(p ir.Piece, t ir.Type, bits uint64, stringAt func(ir.Pointer) string) string {
	switch p.Verb {
	case 'c':
		return pad(p, "", string([]byte{byte(bits)}), false)
	case 's':
		s := stringAt(ir.Pointer(bits))
		if p.Precision >= 0 {
			s = s[:min(len(s), p.Precision)]
		}
		return pad(p, "", s, false)
	case 'p':
		return pad(p, "0x", strconv.FormatUint(bits, 16), false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		return integer(p, bits)
	}
	if t == ir.F32 {
		// The sign of a NaN does not survive every CPU's conversion.
		return float(p, math.Abs(float64(math.Float32frombits(uint32(bits)))), int32(bits) < 0)
	}
	return float(p, math.Abs(math.Float64frombits(bits)), int64(bits) < 0)
}

func has(p ir.Piece, flag string) bool { return strings.Contains(p.Flags, flag) }

// pad widens a conversion. Zeros, where they are allowed, go between the prefix and the digits.
func pad(p ir.Piece, prefix, digits string, allowZeros bool) string {
	missing := max(p.Width-len(prefix)-len(digits), 0)
	switch {
	case has(p, "-"):
		return prefix + digits + strings.Repeat(" ", missing)
	case has(p, "0") && allowZeros:
		return prefix + strings.Repeat("0", missing) + digits
	}
	return strings.Repeat(" ", missing) + prefix + digits
}

func sign(p ir.Piece, negative bool) string {
	switch {
	case negative:
		return "-"
	case has(p, "+"):
		return "+"
	case has(p, " "):
		return " "
	}
	return ""
}

// cased writes letters in the case of the verb.
func cased(p ir.Piece, s string) string {
	if p.Verb <= 'Z' {
		return strings.ToUpper(s)
	}
	return s
}

func integer(p ir.Piece, bits uint64) string {
	unused := 64 - p.Bits
	magnitude, prefix, base := bits<<unused>>unused, "", 10
	switch p.Verb {
	case 'd', 'i':
		value := int64(bits<<unused) >> unused
		magnitude, prefix = uint64(max(value, -value)), sign(p, value < 0)
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if has(p, "#") && magnitude != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(magnitude, base)
	if magnitude == 0 && p.Precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(p.Precision-len(digits), 0)) + digits
	if p.Verb == 'o' && has(p, "#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return cased(p, pad(p, prefix, digits, p.Precision < 0))
}

func float(p ir.Piece, magnitude float64, negative bool) string {
	prefix := sign(p, negative)
	switch {
	case math.IsNaN(magnitude):
		return cased(p, pad(p, prefix, "nan", false))
	case math.IsInf(magnitude, 0):
		return cased(p, pad(p, prefix, "inf", false))
	}
	precision := p.Precision
	if precision < 0 {
		precision = 6
	}
	var digits, exponent string
	switch p.Verb {
	case 'f', 'F':
		digits = strconv.FormatFloat(magnitude, 'f', precision, 64)
	case 'e', 'E':
		digits, exponent = scientific(magnitude, precision)
	case 'g', 'G':
		digits, exponent = general(magnitude, max(precision, 1), has(p, "#"))
	default:
		prefix += "0x"
		digits, exponent = hexadecimal(magnitude, p.Precision)
	}
	if has(p, "#") && !strings.Contains(digits, ".") {
		digits += "."
	}
	return cased(p, pad(p, prefix, digits+exponent, true))
}

func scientific(x float64, precision int) (digits, exponent string) {
	digits, exponent, _ = strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
	return digits, "e" + exponent
}

func general(x float64, significant int, keepZeros bool) (digits, exponent string) {
	digits, exponent = scientific(x, significant-1)
	power, _ := strconv.Atoi(exponent[1:])
	if -4 <= power && power < significant {
		digits, exponent = strconv.FormatFloat(x, 'f', significant-1-power, 64), ""
	}
	if !keepZeros && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits, exponent
}

// hexadecimal writes an exponent with as few digits as C does, where Go has at least two.
func hexadecimal(x float64, precision int) (digits, exponent string) {
	digits, exponent, _ = strings.Cut(strconv.FormatFloat(x, 'x', precision, 64)[len("0x"):], "p")
	power, _ := strconv.Atoi(exponent)
	return digits, fmt.Sprintf("p%+d", power)
}
