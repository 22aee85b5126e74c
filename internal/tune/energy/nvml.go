//go:build nvml && cgo && linux

package energy

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// visibleDevices names a job's GPUs. Slurm sets it.
const visibleDevices = "CUDA_VISIBLE_DEVICES"

func openNVML() (*Meter, error) { return nvmlMeter(nvml.New()) }

// A board counts millijoules for a whole GPU, a few times a second.
type board struct {
	nvml.Device
	uuid  string
	start uint64
}

// nvmlMeter sums the counters of the job's GPUs. It leaves out those that have none, and says so in its name.
func nvmlMeter(library nvml.Interface) (*Meter, error) {
	// After a failed Init any call into the library would end the process, even one for an error's text.
	if status := library.Init(); status != nvml.SUCCESS {
		return nil, fmt.Errorf("the library did not start, with status %d", int(status))
	}
	shutdown := func() { _ = library.Shutdown() } // Nothing is left to do about a failure.
	own := visible(accessible(library))
	metered, err := startCounting(own)
	if err != nil {
		shutdown()
		return nil, err
	}
	name := "NVML"
	if len(metered) < len(own) {
		name = fmt.Sprintf("NVML on only %d of the job's %d GPUs", len(metered), len(own))
	}
	return &Meter{Name: name, Window: time.Second, Close: shutdown, Joules: func() (float64, error) { return joulesOf(metered) }}, nil
}

// accessible lists the GPUs that this process may open, in the order of the bus. NVML also counts those that a cgroup denies it, and CUDA does not.
func accessible(library nvml.Interface) (boards []board) {
	count, _ := library.DeviceGetCount() // A failure counts none.
	for index := range count {
		device, status := library.DeviceGetHandleByIndex(index)
		if status == nvml.SUCCESS {
			uuid, _ := device.GetUUID() // Without it, the index still names the GPU.
			boards = append(boards, board{Device: device, uuid: uuid})
		}
	}
	return boards
}

// visible picks GPUs as CUDA does: by their index or the start of their UUID, up to the first entry that names
// none. A MIG instance is no board, and shares its counter with other jobs.
func visible(boards []board) (own []board) {
	list, isSet := os.LookupEnv(visibleDevices)
	if !isSet {
		return boards
	}
	var taken []int
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		index, err := strconv.Atoi(entry)
		if err != nil {
			index = slices.IndexFunc(boards, func(b board) bool { return strings.HasPrefix(entry, "GPU-") && strings.HasPrefix(b.uuid, entry) })
		}
		if index < 0 || index >= len(boards) || slices.Contains(taken, index) {
			break
		}
		taken, own = append(taken, index), append(own, boards[index])
	}
	return own
}

// startCounting returns the boards that answer, or an error if none does.
func startCounting(own []board) (metered []board, err error) {
	err = fmt.Errorf("the job has no whole GPU; see %s", visibleDevices)
	for _, b := range own {
		start, status := b.GetTotalEnergyConsumption()
		if status != nvml.SUCCESS {
			err = fmt.Errorf("%s: %w", b.uuid, status)
			continue
		}
		b.start = start
		metered = append(metered, b)
	}
	if len(metered) == 0 {
		return nil, err
	}
	return metered, nil
}

// joulesOf fails if a board stops answering, since a sum without it would look like a saving.
func joulesOf(boards []board) (float64, error) {
	var millijoules uint64
	for _, b := range boards {
		now, status := b.GetTotalEnergyConsumption()
		if status != nvml.SUCCESS {
			return 0, fmt.Errorf("%s: %w", b.uuid, status)
		}
		if now < b.start {
			return 0, errors.New("NVML's counter was reset")
		}
		millijoules += now - b.start
	}
	return float64(millijoules) / 1e3, nil
}
