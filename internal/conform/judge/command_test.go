package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/testkit/casetest"
)

func commandCase(op string, keys ...string) string {
	return fmt.Sprintf(`{"id":"c","op":%q,%s}`, op, strings.Join(keys, ","))
}

func bytesKey(key string, values ...uint8) string {
	return fmt.Sprintf("%q:%q", key, encoded(values...))
}

func returned(code string) string { return fmt.Sprintf(`"error":%q`, code) }

// padded is 1 2 over 3 4, with a 9 after each row.
var padded = picture(`"type":"2d","width":2,"height":2,"row_pitch":3`, "R/UNORM_INT8", encoded[uint8](1, 2, 9, 3, 4, 9))

const (
	rightColumn = `"origin":[1,0,0],"region":[1,2,1]`
	pastTheEdge = `"origin":[2,0,0],"region":[1,1,1]`
	firstTexel  = `"origin":[0,0,0],"region":[1,1,1]`
	quarter     = `"color":[0.25,0,0,1]`
	success     = `"error":"CL_SUCCESS"`
)

type commandRow struct {
	text string
	want judge.Verdict
	rule string
}

func expectVerdicts(t *testing.T, rows []commandRow) {
	t.Helper()
	for _, row := range rows {
		expectVerdict(t, row.text, row.want, row.rule)
	}
}

func TestTheBytesOfCommands(t *testing.T) {
	fill := func(keys ...string) string { return commandCase("fill", append(keys, padded, rightColumn)...) }
	read := func(got ...uint8) string {
		return commandCase("host_read", padded, rightColumn, `"host":{"row_pitch":2,`+bytesKey("data", 7, 7, 7, 7)+`}`, bytesKey("host_bytes", got...))
	}
	layers := func(got ...uint8) string {
		return commandCase("host_write", picture(`"type":"1d_array","width":1,"array_size":2`, "R/UNORM_INT8", encoded[uint8](0, 0)),
			`"origin":[0,0,0],"region":[1,2,1],"host":{"slice_pitch":2,`+bytesKey("data", 5, 6, 7)+`}`, bytesKey("bytes", got...))
	}
	within := func(format, data, got string) string {
		return commandCase("copy", picture(`"type":"1d","width":2`, format, data), firstTexel, `"dst_origin":[1,0,0],"bytes":"`+got+`"`)
	}
	levels := func(got ...uint8) string {
		return commandCase("map_write", picture(`"type":"1d","width":2,"mip_levels":2`, "R/UNORM_INT8", encoded[uint8](1, 2, 3)),
			`"origin":[0,1,0],"region":[1,1,1],"host":{`+bytesKey("data", 8)+`}`, bytesKey("bytes", got...))
	}
	expectVerdicts(t, []commandRow{
		{fill(quarter, bytesKey("bytes", 1, 64, 9, 3, 64, 9)), judge.Exact, ""},
		{fill(quarter, bytesKey("bytes", 1, 64, 0, 3, 64, 0)), judge.Exact, ""},
		{fill(quarter, bytesKey("bytes", 1, 64, 9, 3, 63, 9)), judge.OutsideTolerance, "within 0.6"},
		{fill(quarter, bytesKey("bytes", 1, 64, 9, 64, 64, 9)), judge.Violation, "must keep its codes"},
		{fill(`"color":[0.5,0,0,1]`, bytesKey("bytes", 1, 127, 9, 3, 127, 9)), judge.Permitted, "within 0.6"},

		{read(2, 7, 4, 7), judge.Exact, ""},
		{read(2, 7, 3, 7), judge.Violation, "unchanged"},
		{read(2, 9, 4, 7), judge.OutsideTolerance, "the gaps that a pitch leaves"},
		{read(2, 7, 4, 9), judge.OutsideTolerance, "the gaps that a pitch leaves"},
		{commandCase("host_read", padded, firstTexel, `"host":{`+bytesKey("data", 7, 7)+`}`, bytesKey("host_bytes", 1, 2)), judge.Violation, "must keep its value"},
		{commandCase("map_read", padded, rightColumn, bytesKey("host_bytes", 2, 4)), judge.Exact, ""},
		{commandCase("copy_to_buffer", padded, rightColumn, `"host":{"offset":1,`+bytesKey("data", 7, 7, 7)+`}`, bytesKey("host_bytes", 7, 2, 4)), judge.Exact, ""},

		{layers(5, 7), judge.Exact, ""}, {layers(5, 6), judge.Permitted, "A16"}, {layers(6, 7), judge.Violation, ""},
		{levels(1, 2, 8), judge.Exact, ""}, {levels(8, 2, 3), judge.Violation, ""},

		{within("R/SNORM_INT8", encoded[uint8](0x80, 0), encoded[uint8](0x80, 0x81)), judge.Permitted, "A11"},
		{within("R/SNORM_INT8", encoded[uint8](0x81, 0), encoded[uint8](0x81, 0x82)), judge.Violation, ""},
		{within("RGB/UNORM_SHORT_555", encoded[uint16](0x8001, 0), encoded[uint16](0x8001, 1)), judge.Permitted, "I4"},
		{within("R/HALF_FLOAT", encoded[uint16](0x7C01, 0), encoded[uint16](0x7C01, 0x7E01)), judge.Permitted, "I3"},
		{within("R/HALF_FLOAT", encoded[uint16](0x7C01, 0), encoded[uint16](0x7C01, 0x7C00)), judge.Violation, "unchanged"},
		{within("R/FLOAT", encoded[uint32](5, 9), encoded[uint32](0, 0)), judge.Permitted, "I3"},
		{within("R/FLOAT", encoded[uint32](5, 9), encoded[uint32](5, 4)), judge.Violation, "unchanged"},
		{within("R/UNSIGNED_INT32", encoded[uint32](5, 9), encoded[uint32](5, 0)), judge.Violation, "unchanged"},
	})
}

func TestTheCodesOfCommands(t *testing.T) {
	fill := func(keys ...string) string { return commandCase("fill", append(keys, padded, quarter)...) }
	write := func(host string, keys ...string) string {
		return commandCase("host_write", append(keys, padded, `"origin":[0,0,0],"region":[2,2,1],"host":{`+host+`}`)...)
	}
	room, invalid := bytesKey("data", 0, 0, 0, 0), returned("CL_INVALID_VALUE")
	clash := func(code string) string {
		return commandCase("copy", padded, firstTexel, `"dst_origin":[5,0,0],"dst":{"type":"1d","width":1,"order":"R","channel_type":"FLOAT"}`, returned(code))
	}
	expectVerdicts(t, []commandRow{
		{fill(pastTheEdge, invalid), judge.Exact, ""},
		{fill(pastTheEdge, success), judge.Violation, "origin[0] 2 and region[0] 1 leave the image's 2"},
		{fill(pastTheEdge, returned("CL_INVALID_OPERATION")), judge.Violation, "must be refused"},
		{fill(pastTheEdge, returned("CL_INVALID_OPERATION"), `"expect":[-59]`), judge.Exact, ""},
		{fill(pastTheEdge, invalid, bytesKey("bytes", 1, 2, 9, 64, 4, 9)), judge.OutsideTolerance, "what a refused command leaves"},
		{fill(pastTheEdge, bytesKey("bytes", 1, 2, 9, 64, 4, 9)), judge.Violation, "must keep"},
		{fill(pastTheEdge, invalid, `"reason":"clCreateImage: CL_INVALID_VALUE"`), judge.Violation, "beside the command"},
		{fill(firstTexel, invalid), judge.Violation, "must succeed"},
		{fill(firstTexel, success, `"expect":["CL_INVALID_VALUE"]`), judge.OutsideTolerance, "expects it to fail"},
		{fill(firstTexel, returned("CL_OUT_OF_RESOURCES")), judge.Skipped, "out of memory"},
		{fill(firstTexel, returned("CL_IMAGE_FORMAT_NOT_SUPPORTED")), judge.Skipped, "lacks the format"},

		{clash("CL_INVALID_VALUE"), judge.Exact, ""}, {clash("CL_IMAGE_FORMAT_MISMATCH"), judge.Exact, ""},
		{clash("CL_MEM_COPY_OVERLAP"), judge.Violation, "; and the source is R/UNORM_INT8"},
		{commandCase("copy", padded, rightColumn, `"dst_origin":[1,0,0]`, success), judge.Violation, "overlap"},

		{write(`"row_pitch":1,`+room, invalid), judge.Exact, ""},
		{write(`"row_pitch":1,`+room, success), judge.Undefined, "A16"},
		{write(`"row_pitch":3,`+room, success), judge.Undefined, "U23"},
		{write(`"row_pitch":2147483647,`+room, invalid), judge.Undefined, "U23"},
	})
}

func TestCreationQueriesAndLists(t *testing.T) {
	create := func(format, keys string, outcome ...string) string {
		order, channelType, _ := strings.Cut(format, "/")
		return commandCase("create", append(outcome, fmt.Sprintf(`"image":{"type":"2d","height":1,"order":%q,"channel_type":%q,%s}`, order, channelType, keys))...)
	}
	query := func(info string) string { return commandCase("query", padded, `"info":{`+info+`}`) }
	list := func(version, imageType, flag, listed string) string {
		return commandCase("formats", fmt.Sprintf(`"version":%q,"image":{"type":%q,"flags":[%q]},"formats":[%s]`, version, imageType, flag, listed))
	}
	const plain = "RGBA/UNORM_INT8"
	embedded := `["RGBA","UNORM_INT8"],["RGBA","UNORM_INT16"],["RGBA","SIGNED_INT8"],["RGBA","SIGNED_INT16"],["RGBA","SIGNED_INT32"],` +
		`["RGBA","UNSIGNED_INT8"],["RGBA","UNSIGNED_INT16"],["RGBA","UNSIGNED_INT32"],["RGBA","HALF_FLOAT"],["RGBA","FLOAT"]`
	tooLarge, unsupported := returned("CL_INVALID_IMAGE_SIZE"), returned("CL_IMAGE_FORMAT_NOT_SUPPORTED")
	expectVerdicts(t, []commandRow{
		{create(plain, `"width":1`, success), judge.Exact, ""},
		{create(plain, `"width":1`, unsupported), judge.Violation, "must succeed"},
		{create("RG/FLOAT", `"width":1`, unsupported), judge.Skipped, "lacks the format"},
		{create("RG/FLOAT", `"width":1`, unsupported, `"expect":["CL_SUCCESS"]`), judge.Violation, ""},
		{create("RGBA/UNORM_SHORT_565", `"width":0`, tooLarge), judge.Exact, ""},
		{create("RGBA/UNORM_SHORT_565", `"width":1`, tooLarge), judge.Violation, "not a legal format"},
		{create(plain, `"width":0`, returned("CL_INVALID_IMAGE_DESCRIPTOR")), judge.Exact, ""},
		{create(plain, `"width":99999`, tooLarge), judge.Skipped, "larger"},
		{create(plain, `"width":99999`, success, `"expect":[-40]`), judge.Violation, "larger"},
		{create(plain, `"width":1,"flags":["COPY_HOST_PTR"]`, success), judge.Violation, "need a host pointer"},
		{create(plain, `"width":1,"flags":["READ_ONLY","WRITE_ONLY"]`, success), judge.Violation, "at most one"},
		{create(plain, `"width":2,"flags":["USE_HOST_PTR"],"data":"AAAA"`, success), judge.Undefined, "U23"},

		{query(`"row_pitch":3,"slice_pitch":0,"depth":0,"element_size":1,"size":4096`), judge.Exact, ""},
		{full30 + query(`"row_pitch":2`), judge.Violation, "the one given"},
		{query(`"depth":1`), judge.Violation, "0 where the type lacks it"},
		{query(`"flags":33`), judge.Permitted, "adds"}, {query(`"flags":256`), judge.Violation, ""},
		{query(`"size":6`), judge.Undefined, "I6"},

		{list("1.2 EMBEDDED_PROFILE", "2d", "READ_ONLY", embedded), judge.Exact, ""},
		{list("3.0 FULL_PROFILE", "2d", "READ_ONLY", embedded), judge.Violation, "BGRA/UNORM_INT8"},
		{list("3.0", "3d", "WRITE_ONLY", ""), judge.Skipped, "optional"},
		{list("2.0", "3d", "WRITE_ONLY", ""), judge.Violation, ""},
		{list("1.2", "2d", "KERNEL_READ_AND_WRITE", ""), judge.Undefined, "requires no formats"},
	})
}

func TestTheRequiredFormatsAreAsManyAsTheSpecificationLists(t *testing.T) {
	for _, c := range []struct {
		version string
		use     device.Use
		want    int
	}{
		{"3.0", device.Use{Type: image.Type2D}, 11}, {"3.0", device.Use{Type: image.Type2D, Access: device.KernelReadAndWrite}, 18},
		{"2.1", device.Use{Type: image.Type1DBuffer, Access: device.ReadOnly}, 37}, {"2.1", device.Use{Type: image.Type2D, Access: device.ReadOnly}, 40},
	} {
		e, err := judge.Expect(&cases.Case{
			ID: "c", Op: cases.OpFormats, Command: cases.Command{Version: c.version},
			Image: cases.Image{Descriptor: image.Descriptor{Type: c.use.Type}, Flags: c.use.Access},
		}, judge.Default())
		if err != nil || len(e.Formats) != c.want {
			t.Errorf("%s %v: %d formats and %v, want %d", c.version, c.use, len(e.Formats), err, c.want)
		}
	}
}

func TestACommandThatChecksNothingIsNoPass(t *testing.T) {
	for text, words := range map[string]string{
		commandCase("fill", padded, quarter, firstTexel, success):                              judge.ErrNoOutcome.Error(),
		commandCase("query", padded, success):                                                  judge.ErrNoOutcome.Error(),
		commandCase("fill", padded, quarter, pastTheEdge, bytesKey("bytes", 1, 2, 9, 3, 4, 9)): judge.ErrNoOutcome.Error(),
		commandCase("fill", padded, quarter, pastTheEdge, success, `"expect":["CL_SUCCESS"]`):  "cannot succeed",
		commandCase("map_read", padded, rightColumn, bytesKey("host_bytes", 2)):                "must have 2",
		commandCase("formats", `"version":"new","image":{"type":"2d"},"formats":[]`, success):  "3.0 FULL_PROFILE",
	} {
		if r, err := judge.Case(casetest.Parse(t, text)[0], judge.Default()); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s\nis %q with the error %v, want one with %q", text, r.Verdict, err, words)
		}
	}
}
