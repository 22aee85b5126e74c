//go:build cuda && linux

package cli

import (
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/idem/idem/internal/engine/gpu/cuda"
)

// These tests need a GPU, or the stand-in in internal/engine/gpu/testdata.

func TestGPUJobsHaveTheBitsOfTheCPU(t *testing.T) {
	for _, line := range []string{
		"solve gen:normal:420 --block 64", "solve gen:normal:420 --block 64 --arith ordered", "lu gen:graded:500x380 --ranks 2 --block 64",
		"lu gen:normal:500 --ranks 4 --block 64 --arith ordered", "gemm gen:normal:90 gen:integer:90 --slices 2 --ranks 3",
		"gemm gen:normal:90 gen:normal:90 --arith ordered --ranks 4", "batch gemm gen:normal:300x5x7 gen:normal:7x4 --ranks 2",
	} {
		cpu := idem(line+" --no-output --json").want(t, exitDone).record(t)
		gpu := idem(line+" --no-output --json --device gpu").want(t, exitDone).record(t)
		if gpu.Digest != cpu.Digest || gpu.Settings.GPU == "" || *gpu.GPUWork == 0 || cpu.GPUWork != nil {
			t.Errorf("%s: %s on the CPU, and %s from %g multiply-adds on %q", line, cpu.Digest, gpu.Digest, *gpu.GPUWork, gpu.Settings.GPU)
		}
	}
	idem("gemm gen:normal:8:float32 gen:normal:8:float32 --no-output --device gpu").wantRefusal(t, "only float64")
}

func TestGPUTuning(t *testing.T) {
	inFolder(t, map[string]string{"tune.yaml": "version: 1\ndevice: gpu\nparts: [gpu-method, gpu-selector]\ngemm-sizes: 48\nbudget: 8s\n"})
	idem("tune --config tune.yaml --profile p.yaml").want(t, exitDone, "gpu-method on exact GEMM 48 on the GPU", "gpu-selector: ", "a forest on")
	if text := contents(t, "p.yaml"); !strings.Contains(text, "ozaki-gpu-spmm") || !strings.Contains(contents(t, "p.html"), "with a GPU") {
		t.Errorf("the profile or the report lacks the GPU's forest:\n%s", text)
	}
	save(t, "p.yaml", strings.Replace(contents(t, "p.yaml"), "tuning: {}", "tuning: {gpu-method: ozaki-gpu-dense}", 1))
	t.Setenv("IDEM_PROFILE", "p.yaml")
	idem("info").want(t, exitDone, "gpu-method ozaki-gpu-", "gpu-selector ", "a forest on")
	const product = "gemm gen:normal:60 gen:family2:60 --no-output --json"
	want := idem(product).record(t).Digest
	for _, flags := range []string{" --device gpu", " --device gpu --method ozaki", " --method ozaki"} {
		if run := idem(product+flags).want(t, exitDone).record(t); run.Digest != want || run.Tiers.Slices != 60*60 {
			t.Errorf("%s gives %s by %+v", flags, run.Digest, run.Tiers)
		}
	}
}

// onStandIn runs a product in a process of its own, since the libraries load once.
func onStandIn(t *testing.T, setting string) outcome {
	if os.Getenv("IDEM_TEST_STANDIN") == "" {
		t.Skip("only the stand-in can be told to fail")
	}
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, strings.Fields("gemm gen:normal:8 gen:normal:8 --no-output --device gpu")...)
	var out, errOut strings.Builder
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), setting), &out, &errOut
	_ = cmd.Run() // The exit code tells.
	return outcome{cmd.ProcessState.ExitCode(), out.String(), errOut.String()}
}

func TestGPUIsRefusedIfAbsentOrWrong(t *testing.T) {
	onStandIn(t, "STANDIN_GPUS=0").wantRefusal(t, "no GPU can be used: the driver sees none")
	onStandIn(t, "STANDIN_FLUSH=1").wantRefusal(t, "GPU 0 (stand-in 0) is refused: in the self-test")
	onStandIn(t, "CUBLAS_EMULATE_DOUBLE_PRECISION=1").want(t, exitDone)
}

func TestGPUFailuresAreAllReported(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[cuda.API]()) {
		name := field.Tag.Get("c")
		if name == "" || strings.Contains(name, "Log") || strings.Contains(name, "Error") { // called only after a failure
			continue
		}
		if o := onStandIn(t, "STANDIN_FAIL="+name); o.ExitCode == exitDone || !strings.Contains(o.Stderr, name+" failed") || strings.Contains(o.Stderr, "goroutine") {
			t.Errorf("%s: exit %d, %.500s", name, o.ExitCode, o.Stderr)
		}
	}
}
