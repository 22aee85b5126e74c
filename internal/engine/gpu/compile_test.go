//go:build cuda && linux

package gpu

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/idem/idem/internal/engine/gpu/cuda"
)

func TestKernelsCompile(t *testing.T) {
	libraries, _ := filepath.Glob(filepath.Join(os.Getenv("IDEM_TEST_CUDA"), "lib*", "libnvrtc.so.1[23]"))
	if libraries == nil {
		t.Skip("IDEM_TEST_CUDA does not name a CUDA toolkit")
	}
	compiler, err := cuda.LoadNVRTC(libraries[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, capability := range []int{80, 90} {
		binary, err := compiler.Compile(source, capability)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range regexp.MustCompile(`(?m)^KERNEL (\w+)`).FindAllStringSubmatch(source, -1) {
			if !bytes.Contains(binary, []byte(".text."+name[1]+"\x00")) {
				t.Errorf("sm_%d lacks %s", capability, name[1])
			}
		}
	}
	if _, err := compiler.Compile("undeclared x;", 90); err == nil || !strings.Contains(err.Error(), "undeclared") {
		t.Errorf("got %v, want the compiler's message", err)
	}
}
