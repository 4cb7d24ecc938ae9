package diagnose

// Cause names what is wrong with a failing case. Reports carry it, so the names never change.
type Cause string

// The causes. docs/reference/causes.md says what each means.
const (
	ChannelOrder    Cause = "channel-order"
	BorderColor     Cause = "border-color"
	MissingChannel  Cause = "missing-channel"
	HalfTexelShift  Cause = "half-texel-shift"
	WrongAddressing Cause = "wrong-addressing"
	WrongFilter     Cause = "wrong-filter"
	LayerIndex      Cause = "layer-index"
	Pitch           Cause = "pitch"
	SRGBDecode      Cause = "srgb-decode"
	Rounding        Cause = "rounding"
	CubeFace        Cause = "cube-face"

	CubeSeam       Cause = "cube-seam"
	MipLevel       Cause = "mip-level"
	Coordinates    Cause = "coordinates"
	FilterWeights  Cause = "filter-weights"
	ChannelType    Cause = "channel-type"
	Saturation     Cause = "saturation"
	ConstantResult Cause = "constant-result"
	LostWrite      Cause = "lost-write"
	Region         Cause = "region"
	ErrorCode      Cause = "error-code"
	Query          Cause = "query"
	MissingFormat  Cause = "missing-format"
	Inexact        Cause = "inexact"
	Crash          Cause = "crash"
	Timeout        Cause = "timeout"
	Unknown        Cause = "unknown"
)
