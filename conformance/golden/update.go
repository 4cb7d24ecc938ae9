package golden

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

const (
	updateFlag     = "golden.update"
	updateVariable = "CLIMAGE_UPDATE"
)

var updateGiven bool

// Many test packages define -update, and defining a flag twice panics. So ours has another name, -update on the
// command line becomes that name, and it passes its value on to the package's own flag.
func init() {
	if !testing.Testing() {
		return
	}
	flag.BoolFunc(updateFlag, "write golden images that are missing or do not match; also -update", func(value string) (err error) {
		updateGiven, err = strconv.ParseBool(value)
		if err == nil && flag.Lookup("update") != nil {
			err = flag.Set("update", value)
		}
		return err
	})
	for i, arg := range os.Args {
		if name, value, hasValue := strings.Cut(arg, "="); name == "-update" || name == "--update" {
			if _, err := strconv.ParseBool(value); !hasValue || err == nil {
				os.Args[i] = "-" + updateFlag + arg[len(name):]
			}
		}
	}
}

func updating() (bool, error) {
	value := os.Getenv(updateVariable)
	if updateGiven || value == "" {
		return updateGiven, nil
	}
	update, err := strconv.ParseBool(value)
	if err != nil {
		return false, fmt.Errorf("%s is %q, and must be 1 or 0", updateVariable, value)
	}
	return update, nil
}
