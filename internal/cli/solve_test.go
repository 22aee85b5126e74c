package cli

import "testing"

func TestMixedPrecision(t *testing.T) {
	inFolder(t, map[string]string{"mixed.yaml": "version: 1\nprecision: mixed\n", "empty.npy": npy("0, 0")})
	for system, fallsBack := range map[string]bool{"gen:normal:150 gen:normal:150x3:2": false, "gen:hilbert:9": true, "empty.npy": false} {
		solve := "solve --no-output --json " + system
		double, mixed := idem(solve).record(t), idem(solve+" --config mixed.yaml --grid 2x2 --block 7").record(t)
		if mixed.Digest != double.Digest || mixed.Settings.Precision != "mixed" || (mixed.Accuracy.Fallback != "") != fallsBack {
			t.Errorf("%s: digest %s for %s, precision %s, %+v", system, mixed.Digest, double.Digest, mixed.Settings.Precision, mixed.Accuracy)
		}
	}
	idem("solve gen:hilbert:12 --no-output --precision mixed").want(t, exitDone, "double ordered (with single ordered factors, ")
	unrefined := idem("solve gen:normal:60 --no-output --json --precision mixed --refine 0").record(t).Digest
	idem("repro gen:normal:60 --precision mixed --refine 0").want(t, exitDone, unrefined[:16], "the same bits on all 8 layouts")
}

func TestTheReportSaysWhatIsKnown(t *testing.T) {
	inFolder(t, map[string]string{
		"prove.yaml": "version: 1\nprove: yes\n",
		"a.npy":      npy("3, 3", 2, 3, 3, 0, 3, 0, 0, 0, 3), "tie.npy": npy("3,", 2, -1, 1-0x1p-52),
	})
	for line, c := range map[string]struct {
		code               int
		words, certificate string
	}{
		"a.npy":                     {exitDone, "the true one, rounded once; certified by probes", "probes"},
		"a.npy --prove --ranks 2":   {exitDone, "the true one, rounded once; proved", "proof"},
		"a.npy --config prove.yaml": {exitDone, "; proved", "proof"},
		"a.npy --refine 0 --prove":  {exitDone, "within the forward error of the true one; proved", "proof"},
		"a.npy tie.npy":             {exitDone, "1 component within 2^-1200 of a tie", "probes"},
		"a.npy tie.npy --prove":     {exitUntrusted, "could not be proved: a component", "probes"},
		"gen:hilbert:100":           {exitUntrusted, "it has no certificate", "none"},
	} {
		idem("solve --no-output "+line).want(t, c.code, c.words)
		if got := idem("solve --no-output --json " + line).record(t).Accuracy; got.Certificate != c.certificate {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestComplexSolve(t *testing.T) {
	inFolder(t, map[string]string{"a.mtx": market("array complex general|2 2|0 3|0 0|1 0|1 1"), "b.npy": npy("2,", 1, 1)})
	want := digestOf(littleEndian(1.0/6, -1.0/6, 0.5, -0.5))
	for _, layout := range testLayouts {
		idem("solve a.mtx b.npy --no-output "+layout).want(t, exitDone, "2×1 complex128", want)
	}
}
