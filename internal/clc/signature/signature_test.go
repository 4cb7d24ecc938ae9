package signature

import (
	"testing"

	"github.com/climage/climage/internal/clc/types"
)

// A row with a slip in its notation, or two rows that overlap, would make an overload unreachable.
func TestEveryOverloadIsChosenForItsOwnParameters(t *testing.T) {
	for _, name := range Names() {
		overloads := Lookup(name)
		for _, o := range overloads {
			var args []Arg
			for _, p := range o.Params {
				arg := Arg{Type: p.TypeFor(Arg{Null: true})}
				if arg.Type.Kind == types.Invalid {
					t.Fatalf("%s has a parameter of no type", o.Spell(name))
				}
				args = append(args, arg)
			}
			best := Resolve(overloads, args)
			if len(best) != 1 || best[0] != o || o.Result.Kind == types.Invalid {
				t.Fatalf("%s resolves to %d overloads", o.Spell(name), len(best))
			}
		}
	}
}
