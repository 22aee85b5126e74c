//go:build cuda && linux

package cuda

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/idem/idem/internal/base/abort"
)

// Load returns the libraries, with the driver started. They stay loaded.
var Load = sync.OnceValues(func() (api *API, err error) {
	defer abort.Catch(&err)
	api = new(API)
	if err := bind(&api.Driver, api.statusName, "libcuda.so.1"); err != nil {
		return nil, fmt.Errorf("there is no CUDA driver: %w", err)
	}
	api.Init(0)
	var version int32
	api.DriverVersion(&version)
	if version < 12000 {
		return nil, fmt.Errorf("the driver is for CUDA %d, and idem needs 12 or later", version/1000)
	}
	// A driver runs its own toolkit and older ones. cuSPARSE is at version 12 in both.
	named := func(stem string) []string {
		if version >= 13000 {
			return []string{stem + ".so.13", stem + ".so.12"}
		}
		return []string{stem + ".so.12"}
	}
	// This variable would make cuBLAS emulate FP64 whatever the math mode.
	err = errors.Join(os.Setenv("CUBLAS_EMULATE_DOUBLE_PRECISION", "0"),
		bind(&api.NVRTC, nil, named("libnvrtc")...), bind(&api.BLAS, nil, named("libcublas")...), bind(&api.Sparse, nil, "libcusparse.so.12"))
	if err != nil {
		return nil, fmt.Errorf("the CUDA toolkit is missing; load its module: %q", err.Error())
	}
	return api, nil
})

// LoadNVRTC loads the compiler alone, which needs no driver.
func LoadNVRTC(path string) (*NVRTC, error) {
	compiler := new(NVRTC)
	return compiler, bind(compiler, nil, path)
}

func (d *Driver) statusName(status int32) string {
	var name *byte
	func() {
		defer abort.Catch(new(error)) // The caller's error then gives the number.
		d.ErrorName(status, &name)
	}()
	return unix.BytePtrToString(name)
}

// bind fills a table from the first of some libraries that loads.
func bind[T Driver | NVRTC | BLAS | Sparse](table *T, statusName func(int32) string, names ...string) (err error) {
	var library uintptr
	for _, name := range names {
		library, err = purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	for field, function := range reflect.ValueOf(table).Elem().Fields() {
		name := field.Tag.Get("c")
		symbol, err := purego.Dlsym(library, name)
		if err != nil {
			return err
		}
		withStatus := reflect.New(reflect.FuncOf(slices.Collect(field.Type.Ins()), []reflect.Type{reflect.TypeFor[int32]()}, false))
		purego.RegisterFunc(withStatus.Interface(), symbol)
		function.Set(reflect.MakeFunc(field.Type, func(arguments []reflect.Value) []reflect.Value {
			if status := withStatus.Elem().Call(arguments)[0].Int(); status != 0 {
				failure := &Error{Function: name, Status: int(status)}
				if statusName != nil && field.Name != "ErrorName" {
					failure.Name = statusName(int32(status))
				}
				abort.Fail(failure)
			}
			return nil
		}))
	}
	return nil
}
