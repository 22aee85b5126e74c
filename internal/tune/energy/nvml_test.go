//go:build nvml && cgo && linux

package energy

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"
)

// mockGPU answers a request for its handle, and one for its counter, with these statuses.
type mockGPU struct {
	handle, counter nvml.Return
	millijoules     uint64
}

// mockNode sets the list of visible devices, or leaves it unset for "unset".
func mockNode(t *testing.T, list string, gpus []mockGPU) *mock.Interface {
	t.Setenv(visibleDevices, list)
	if list == "unset" {
		_ = os.Unsetenv(visibleDevices)
	}
	return &mock.Interface{
		InitFunc:           func() nvml.Return { return nvml.SUCCESS },
		ShutdownFunc:       func() nvml.Return { return nvml.SUCCESS },
		DeviceGetCountFunc: func() (int, nvml.Return) { return len(gpus), nvml.SUCCESS },
		DeviceGetHandleByIndexFunc: func(index int) (nvml.Device, nvml.Return) {
			return &mock.Device{
				GetUUIDFunc:                   func() (string, nvml.Return) { return fmt.Sprintf("GPU-%dabc", index), nvml.SUCCESS },
				GetTotalEnergyConsumptionFunc: func() (uint64, nvml.Return) { return gpus[index].millijoules, gpus[index].counter },
			}, gpus[index].handle
		},
	}
}

func TestNVMLMetersTheJobsGPUs(t *testing.T) {
	for list, want := range map[string]struct {
		joules float64
		name   string
	}{
		"unset": {10110, "NVML on only 3 of the job's 4 GPUs"}, "0": {10, "NVML"}, "3, 1": {10100, "NVML"}, "GPU-2a,0": {110, "NVML"},
		"1,-1,0": {100, "NVML"}, "1,1": {100, "NVML"}, "2,0": {10, "NVML on only 1 of the job's 2 GPUs"},
	} {
		// A cgroup denies the first, so CUDA counts from the second. Each uses ten times the energy of the one before.
		gpus := []mockGPU{{handle: nvml.ERROR_NO_PERMISSION}, {millijoules: 1 << 40}, {}, {counter: nvml.ERROR_NOT_SUPPORTED}, {}}
		meter, err := nvmlMeter(mockNode(t, list, gpus))
		if err != nil || meter.Name != want.name {
			t.Fatalf("%s: got %+v, %v", list, meter, err)
		}
		for k, used := range []uint64{1e3, 1e4, 1e5, 1e6, 1e7} {
			gpus[k].millijoules += used
		}
		wantJoules(t, meter, want.joules)
	}
}

func TestNVMLGivesNoFalseReading(t *testing.T) {
	for _, after := range []mockGPU{{millijoules: 4}, {counter: nvml.ERROR_GPU_IS_LOST, millijoules: 6}} {
		gpus := []mockGPU{{}, {millijoules: 5}}
		library := mockNode(t, "unset", gpus)
		meter, err := nvmlMeter(library)
		if err != nil {
			t.Fatal(err)
		}
		gpus[0].millijoules, gpus[1] = 100, after
		if joules, err := meter.Joules(); err == nil {
			t.Errorf("%+v reads %g J", after, joules)
		}
		meter.Close()
		if len(library.ShutdownCalls()) != 1 {
			t.Error("the library was not shut down")
		}
	}
}

func TestNVMLWithoutCounters(t *testing.T) {
	// A mock panics on any call that it has no function for.
	noDriver := &mock.Interface{InitFunc: func() nvml.Return { return nvml.ERROR_LIBRARY_NOT_FOUND }}
	if _, err := nvmlMeter(noDriver); err == nil || !strings.Contains(err.Error(), "did not start") {
		t.Errorf("with no driver: %v", err)
	}
	for list, want := range map[string]string{"": "no whole GPU", "NoDevFiles": "no whole GPU", "MIG-0abc": "no whole GPU", "2": "no whole GPU", "1": "GPU-1abc"} {
		_, err := nvmlMeter(mockNode(t, list, []mockGPU{{}, {counter: nvml.ERROR_NOT_SUPPORTED}}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", list, err, want)
		}
	}
}
