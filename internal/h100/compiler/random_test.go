package compiler_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A writer makes a random body for [ofNumbers], with the things that decide which products are
// fused: shared values, branches, loops, constants and signs.
type writer struct {
	random *rand.Rand
	names  []string
	text   strings.Builder
}

func randomBody(seed int) string {
	w := &writer{random: rand.New(rand.NewPCG(15, uint64(seed))), names: []string{"a", "b", "c", "d", "k"}}
	for i := range 2 + w.random.IntN(4) {
		name := fmt.Sprint("t", i)
		fmt.Fprintf(&w.text, "float %s = %s;\n", name, w.fill("@"))
		w.names = append(w.names, name)
		w.text.WriteString(strings.ReplaceAll(w.fill(w.pick(statements)), "$", name))
	}
	fmt.Fprintf(&w.text, "r = (float4)(%s, 0, 0);", w.fill(w.names[len(w.names)-1]+", @"))
	return w.text.String()
}

// In these, @ is an expression, # a variable, ~ a constant, and $ the newest variable.
var (
	statements = []string{
		"", "", "", "",
		"$ += @;\n",
		"$ *= @;\n",
		"if (# < #) $ = @;\n",
		"if (# < ~) $ += @; else $ -= @;\n",
		"for (int j = 0; j < 3; j++) $ += in[i + j] * @;\n",
		"for (int j = 0; j < n; j++) $ = $ * ~ + in[i + j] * #;\n",
	}
	expressions = []string{
		"#", "#", "~",
		"@ * @", "@ * @", "# * #", "# * ~", "(@ + @)", "(@ + @)", "(@ - @)", "(@ - @)", "(-#)",
		"@ / (fabs(@) + 1)", "@ / ~", "sqrt(fabs(@))", "(# < # ? @ : @)",
		"mad(@, #, @)", "fmin(@, @)", "clamp(@, 0.0f, 1.0f)", "mix(#, @, #)", "dot((float2)(#, @), (float2)(@, #))",
	}
	constants = []string{"0.3f", "0.5f", "1.7f", "2.0f", "3.0f", "0.114f"}
)

func (w *writer) pick(from []string) string { return from[w.random.IntN(len(from))] }

func (w *writer) fill(pattern string) string { return w.fillTo(3, pattern) }

func (w *writer) fillTo(depth int, pattern string) string {
	var out strings.Builder
	for _, c := range pattern {
		switch {
		case c == '~':
			out.WriteString(w.pick(constants))
		case c == '#' || c == '@' && depth == 0:
			out.WriteString(w.pick(w.names))
		case c == '@':
			out.WriteString(w.fillTo(w.random.IntN(depth), w.pick(expressions)))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}
