package junit

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestWrite(t *testing.T) {
	var got strings.Builder
	err := Write(&got, Suite{Name: "a & b", Time: 1500 * time.Millisecond, Tests: []Test{
		{Name: "passes", Class: "c"},
		{Name: `"/><x`, Class: "c", Failure: &Note{Message: "bell\a", Type: "pitch", Detail: "]]></failure>\xff"}},
		{Name: "dies", Class: "c", Error: &Note{Message: "SIGSEGV"}},
		{Name: "lacks", Class: "c", Skipped: &Note{Message: "no cubes"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	want := `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="a &amp; b" tests="4" failures="1" errors="1" time="1.500">
 <testsuite name="a &amp; b" tests="4" failures="1" errors="1" time="1.500" skipped="1">
  <testcase name="passes" classname="c"></testcase>
  <testcase name="&#34;/&gt;&lt;x" classname="c">
   <failure message="bell�" type="pitch">]]&gt;&lt;/failure&gt;�</failure>
  </testcase>
  <testcase name="dies" classname="c">
   <error message="SIGSEGV"></error>
  </testcase>
  <testcase name="lacks" classname="c">
   <skipped message="no cubes"></skipped>
  </testcase>
 </testsuite>
</testsuites>
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
