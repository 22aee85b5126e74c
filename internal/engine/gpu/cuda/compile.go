package cuda

import (
	"bytes"
	"fmt"

	"github.com/idem/idem/internal/base/abort"
)

// Compile returns the machine code of a source for a compute capability, such as 90.
// The compiler fuses no multiplication with an addition.
func (n *NVRTC) Compile(source string, capability int) (binary []byte, err error) {
	defer abort.Catch(&err)
	var program Handle
	n.CreateProgram(&program, source, "kernels.cu", 0, nil, nil)
	defer n.DestroyProgram(&program)
	var options []*byte
	for _, option := range []string{fmt.Sprint("--gpu-architecture=sm_", capability), "--fmad=false", "--std=c++17"} {
		options = append(options, &append([]byte(option), 0)[0])
	}
	fetch := func(size func(Handle, *uint64), get func(Handle, *byte)) []byte {
		var length uint64
		size(program, &length)
		text := make([]byte, length+1)
		get(program, &text[0])
		return text
	}
	func() {
		defer abort.Catch(&err)
		n.CompileProgram(program, int32(len(options)), &options[0])
	}()
	if err != nil {
		return nil, fmt.Errorf("compiling for sm_%d: %w: %.500q", capability, err, bytes.TrimRight(fetch(n.LogSize, n.Log), "\x00\n"))
	}
	return fetch(n.BinarySize, n.Binary), nil
}
