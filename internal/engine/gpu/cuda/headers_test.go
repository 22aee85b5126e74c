//go:build cuda && linux

package cuda

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

const prelude = `#include <cuda.h>
#include <nvrtc.h>
#include <cublas_v2.h>
#include <cusparse.h>
#include <tuple>
#include <type_traits>
template <class F> struct Of;
template <class R, class... A> struct Of<R(A...)> { using Result = R; using Parameters = std::tuple<A...>; };
template <class F, int i> using Parameter = std::tuple_element_t<i, typename Of<F>::Parameters>;
template <class T, size_t bytes> constexpr bool whole = (std::is_integral_v<T> || std::is_enum_v<T>) && sizeof(T) == bytes;
template <class T> constexpr bool pointer = std::is_pointer_v<T>;
template <class T> constexpr bool address = pointer<T> || std::is_same_v<T, CUdeviceptr>;
template <class T, size_t bytes> constexpr bool pointsTo = false;
template <class T, size_t bytes> constexpr bool pointsTo<T *, bytes> = sizeof(T) == bytes;
template <size_t bytes> constexpr bool pointsTo<const void *, bytes> = true;
`

// claims returns static assertions that the C function of each field is as the field has it.
func claims(table reflect.Type) (text string) {
	for field := range table.Fields() {
		name := field.Tag.Get("c")
		text += fmt.Sprintf("static_assert(whole<Of<decltype(%s)>::Result, 4> && std::tuple_size_v<Of<decltype(%[1]s)>::Parameters> == %d);\n", name, field.Type.NumIn())
		for i := range field.Type.NumIn() {
			test, in := "pointer<%s>", field.Type.In(i)
			switch kind := in.Kind(); {
			case in == reflect.TypeFor[Address]():
				test = "address<%s>"
			case kind == reflect.Pointer:
				test = fmt.Sprintf("pointsTo<%%s, %d>", in.Elem().Size())
			case kind == reflect.String:
				test = "pointsTo<%s, 1>"
			case kind != reflect.Uintptr && kind != reflect.UnsafePointer:
				test = fmt.Sprintf("whole<%%s, %d>", in.Size())
			}
			text += fmt.Sprintf("static_assert("+test+");\n", fmt.Sprintf("Parameter<decltype(%s), %d>", name, i))
		}
		// A name that the headers redefine would be an older form of the function.
		text += fmt.Sprintf("#ifdef %s\n#error %[1]s is a macro\n#endif\n", name)
	}
	return text
}

func TestBindingsMatchTheHeaders(t *testing.T) {
	toolkit := os.Getenv("IDEM_TEST_CUDA")
	if toolkit == "" {
		t.Skip("IDEM_TEST_CUDA does not name a CUDA toolkit")
	}
	compile := func(text string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), "c++", "-std=c++17", "-fsyntax-only", "-isystem", filepath.Join(toolkit, "include"), "-x", "c++", "-")
		cmd.Stdin = strings.NewReader(prelude + text)
		return cmd.CombinedOutput()
	}
	var text string
	for library := range reflect.TypeFor[API]().Fields() {
		text += claims(library.Type)
	}
	source, err := os.ReadFile("api.go")
	if err != nil {
		t.Fatal(err)
	}
	_, constants, _ := strings.Cut(string(source), "\nconst (\n")
	constants, _, _ = strings.Cut(constants, "\n)")
	if out, err := compile(text + regexp.MustCompile(`\w+ += (\d+) +// (\w+)`).ReplaceAllString(constants, "static_assert($2 == $1);")); err != nil {
		t.Errorf("%v\n%s", err, out)
	}

	type mistaken struct {
		Allocate func(address *Address, bytes uint32) `c:"cuMemAlloc_v2"`
	}
	if out, err := compile(claims(reflect.TypeFor[mistaken]())); err == nil || !strings.Contains(string(out), "static assert") {
		t.Errorf("a wrong size passes: %v\n%s", err, out)
	}
}
