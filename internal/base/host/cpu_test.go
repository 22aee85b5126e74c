package host

import (
	"reflect"
	"testing"
	"testing/fstest"
)

func TestCPU(t *testing.T) {
	const cpus = "sys/devices/system/cpu/"
	root := fstest.MapFS{cpus + "cpu1/online": {}, cpus + "cpufreq/boost": {}}
	for folder, values := range map[string][3]string{"index0": {"1", "Data", "48K"}, "index1": {"1", "Instruction", "64K"}, "index2": {"2", "Unified", "junk"}} {
		for i, name := range []string{"level", "type", "size"} {
			root[cpus+"cpu0/cache/"+folder+"/"+name] = &fstest.MapFile{Data: []byte(values[i] + "\n")}
		}
	}
	for cpuinfo, model := range map[string]string{
		"cpu family\t: 25\nmodel\t\t: 1\nmodel name\t: Some CPU\ncpu MHz\t: 2445.1\n\nmodel name\t: Second\n": "Some CPU, cpu family 25, model 1",
		"BogoMIPS\t: 50\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n":                                        "CPU implementer 0x41, CPU part 0xd0c",
	} {
		root["proc/cpuinfo"] = &fstest.MapFile{Data: []byte(cpuinfo)}
		want := CPU{Model: model, Count: 2, Caches: []Cache{{1, 48, false}, {1, 64, true}, {2, 0, false}}}
		if got := (linux{root}).cpu(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
