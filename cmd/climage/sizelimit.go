package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/base/jsonread"
)

// sizeLimit is a flag that limits JSON input, in MiB.
type sizeLimit struct {
	flag string
	mib  int
}

func (l *sizeLimit) addFlag(cmd *cobra.Command, name string, defaultBytes int, usage string) {
	*l = sizeLimit{name, defaultBytes >> 20}
	cmd.Flags().Var(l, name, usage)
}

func (l *sizeLimit) bytes() int     { return l.mib << 20 }
func (l *sizeLimit) String() string { return strconv.Itoa(l.mib) }
func (l *sizeLimit) Type() string   { return "int" }

func (l *sizeLimit) Set(s string) (err error) {
	const most = math.MaxInt >> 20
	l.mib, err = strconv.Atoi(s)
	if err != nil || l.mib < 1 || l.mib > most {
		return fmt.Errorf("it takes a whole number from 1 to %d", most)
	}
	return nil
}

// hint names the flag in an error for input past the limit.
func (l *sizeLimit) hint(err error) error {
	if errors.Is(err, jsonread.ErrTooLarge) {
		return fmt.Errorf("%w; --%s raises it", err, l.flag)
	}
	return err
}
