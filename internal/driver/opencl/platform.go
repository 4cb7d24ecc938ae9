package opencl

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/climage/climage/internal/driver/native"
)

// A platform is one driver, with the functions that reach it.
type platform struct {
	*api
	id handle
}

func loaderNames() []string {
	switch runtime.GOOS {
	case "darwin":
		return []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.dylib"}
	case "windows":
		return []string{"OpenCL.dll"}
	}
	return []string{"libOpenCL.so.1", "libOpenCL.so"}
}

// loadPlatforms returns the platforms of a driver's library, or for "" those that the system's loader knows.
//
// A named driver is called through its own dispatch table, with no loader between. Loaders disagree on how to
// name an unregistered driver, and one that ignores the request quietly answers with another driver.
func loadPlatforms(library string) ([]platform, error) {
	if library == "" {
		lib, err := native.OpenFirst(loaderNames()...)
		if err != nil {
			return nil, fmt.Errorf("no OpenCL loader is installed: %w", err)
		}
		return exportedPlatforms(lib)
	}
	lib, err := native.Open(library)
	if err != nil {
		return nil, err
	}
	var platforms []platform
	if entry := icdFunction(lib, icdPlatformIDs); entry != 0 {
		platforms, err = dispatchedPlatforms(lib, entry)
	} else {
		platforms, err = exportedPlatforms(lib)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", library, err)
	}
	return platforms, nil
}

// icdPlatformIDs is the function by which an installable driver lists its platforms.
const icdPlatformIDs = "clIcdGetPlatformIDsKHR"

// answersHere reports whether a driver is loaded in this process already, and has a platform.
func answersHere(library string) bool {
	lib, loaded := native.Loaded(library)
	if !loaded {
		return false
	}
	entry := icdFunction(lib, icdPlatformIDs)
	if entry == 0 {
		return false
	}
	ids, err := platformIDs(entry)
	return err == nil && len(ids) > 0
}

// icdFunction finds one of the functions of cl_khr_icd, or returns 0.
func icdFunction(lib native.Library, name string) uintptr {
	if address := lib.Symbol("clGetExtensionFunctionAddress"); address != 0 {
		var lookUp func(name string) uintptr
		purego.RegisterFunc(&lookUp, address)
		if entry := lookUp(name); entry != 0 {
			return entry
		}
	}
	return lib.Symbol(name)
}

// platformIDs calls clGetPlatformIDs or its like.
func platformIDs(address uintptr) ([]ptr, error) {
	var get func(n uint32, ids *ptr, count *uint32) status
	purego.RegisterFunc(&get, address)
	var count uint32
	code := get(0, nil, &count)
	if code == platformNotFound || code == success && count == 0 {
		return nil, nil
	}
	ids := make([]ptr, count)
	if code == success {
		code = get(count, &ids[0], nil)
	}
	return ids, failed("clGetPlatformIDs", code)
}

// exportedPlatforms serves a library that exports the whole API: a loader, or a driver that needs none.
func exportedPlatforms(lib native.Library) ([]platform, error) {
	entry := lib.Symbol("clGetPlatformIDs")
	if entry == 0 {
		return nil, errors.New("not an OpenCL driver: it has neither clIcdGetPlatformIDsKHR nor clGetPlatformIDs")
	}
	functions := new(api)
	if err := native.Bind(functions, func(f reflect.StructField) uintptr { return lib.Symbol("cl" + f.Name) }); err != nil {
		return nil, err
	}
	ids, err := platformIDs(entry)
	if err != nil {
		return nil, err
	}
	platforms := make([]platform, len(ids))
	for i, id := range ids {
		platforms[i] = platform{functions, handle(id)}
	}
	return platforms, nil
}

// dispatchedPlatforms serves an installable driver, each of whose objects begins with its table of functions.
func dispatchedPlatforms(lib native.Library, entry uintptr) ([]platform, error) {
	ids, err := platformIDs(entry)
	if err != nil {
		return nil, err
	}
	platforms := make([]platform, len(ids))
	for i, id := range ids {
		platforms[i] = platform{new(api), handle(id)}
		table := *(*ptr)(id)
		if *(*uintptr)(table) == icd2Tag() {
			err = platforms[i].bindByName(lib, table)
		} else {
			err = platforms[i].bindTable(table)
		}
		if err != nil {
			return nil, err
		}
	}
	return platforms, nil
}

// icd2Tag is CL_ICD2_TAG_KHR, with which a driver of cl_khr_icd 2.0 starts a table that may hold no functions.
func icd2Tag() uintptr {
	tag := uint64(0x4F50454E434C3331)
	return uintptr(tag) // The 32-bit tag is the low half.
}

func (p platform) bindByName(lib native.Library, table ptr) error {
	lookUpAddress := icdFunction(lib, "clIcdGetFunctionAddressForPlatformKHR")
	setDataAddress := icdFunction(lib, "clIcdSetPlatformDispatchDataKHR")
	if lookUpAddress == 0 || setDataAddress == 0 {
		return errors.New("it is marked as a driver of cl_khr_icd 2.0, and lacks that version's functions")
	}
	var lookUp func(platform handle, name string) uintptr
	var setData func(platform handle, data ptr) status
	purego.RegisterFunc(&lookUp, lookUpAddress)
	purego.RegisterFunc(&setData, setDataAddress)
	if err := native.Bind(p.api, func(f reflect.StructField) uintptr { return lookUp(p.id, "cl"+f.Name) }); err != nil {
		return err
	}
	// The driver only copies the data into its objects, so any lasting address will do.
	return failed("clIcdSetPlatformDispatchDataKHR", setData(p.id, table))
}

func (p platform) bindTable(table ptr) error {
	version := 0
	find := func(f reflect.StructField) uintptr {
		slot, _ := strconv.Atoi(f.Tag.Get("slot"))
		if since, _ := strconv.Atoi(f.Tag.Get("optional")); since > version {
			return 0
		}
		return *(*uintptr)(unsafe.Add(table, slot*int(unsafe.Sizeof(table))))
	}
	// The first round binds enough to ask for the version, which tells how long the table is.
	for range 2 {
		if err := native.Bind(p.api, find); err != nil {
			return err
		}
		version = VersionNumber(text(p.GetPlatformInfo, p.id, platformVersion))
	}
	return nil
}
