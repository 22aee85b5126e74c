package metric

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestMetrics(t *testing.T) {
	for _, c := range []struct {
		name      string
		metric    Metric
		got, want []float64
		distance  float64
	}{
		{"relative", Relative(0), []float64{3, 0, -5}, []float64{2, 0, -4}, 0.5},
		{"a zero with no floor", Relative(0), []float64{1e-30}, []float64{0}, math.MaxFloat64},
		{"a zero with a floor", Relative(0.5), []float64{0.125, 4.5}, []float64{0, 4}, 0.25},
		{"normwise", Normwise(0), []float64{3, 5, 0}, []float64{3, 4, 0}, 0.2},
		{"normwise, too large to square", Normwise(0), []float64{3e300, 5e300}, []float64{3e300, 4e300}, 0.2},
		{"normwise zeros", Normwise(0), []float64{0}, []float64{0}, 0},
		{"normwise with a floor", Normwise(10), []float64{3, 4}, []float64{0, 0}, 0.5},
		{"decimal", Decimal(0), []float64{998, 1001}, []float64{999, 1000}, 0.01},
		{"decimal with a floor", Decimal(0.002), []float64{0.0001}, []float64{0}, 0.1},
	} {
		if got, _, err := c.metric.Compare(c.got, c.want); err != nil || !(math.Abs(got-c.distance) <= 1e-14*c.distance) {
			t.Errorf("%s: got %g, %v; want %g", c.name, got, err, c.distance)
		}
	}
	if _, _, err := Relative(0).Compare([]float64{1}, []float64{1, 2}); err == nil {
		t.Error("a missing result passed")
	}
}

func TestDigits(t *testing.T) {
	distance, _, _ := Decimal(0).Compare([]float64{3.1416}, []float64{math.Pi})
	if distance > ForDigits(5) || distance <= ForDigits(6) || math.Floor(Digits(distance)) != 5 {
		t.Errorf("3.1416 has %g digits of π", Digits(distance))
	}
}

func TestNumbers(t *testing.T) {
	for output, want := range map[string]string{
		"\uFEFF1.5D+00\r\n\r\n mass = -2.5-100, x(3): [4 5e1]; e2 --- 1.2.3\n": "[1.5 -2.5e-100 3 4 50]",
		"1 2 -nan 4":         "result 3 is NaN",
		"1234.5671234.567":   "result 1",
		"Infinity":           "result 1 is +Inf",
		"1 1.5E+00-2.5E+00":  "result 2",
		"1.0e+999 is a lot.": "overflows",
	} {
		if results, err := Read([]byte(output)); !strings.Contains(fmt.Sprint(Values(results), err), want) {
			t.Errorf("%q gives %v, %v; want %s", output, Values(results), err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	const long = " 1.2345678901234567 2.2345678901234567 "
	for _, c := range []struct {
		output    string
		metric    Metric
		tolerance float64
		want      string
	}{
		{"0.2345E+01", Relative(0), 1e-12, "4 digits cannot show an error of 1e-12"},
		{"0.2500E+01", Relative(0), 1e-2, "{0.0004 []}"},
		{"42 7", Relative(0), 0, "{0 []}"},
		{"42 0.33", Relative(0), 1e-6, "result 2"},
		{"0.0000", Relative(0), 1e-6, "result 1"},
		{"0.0000", Relative(2), 1e-3, "{5e-05 []}"},
		{"0.000E+00 1.0000000000000000 2.5000000000000000-100", Relative(0), 0, "{0 []}"},
		{"dt 0.100" + long, Relative(0), 1e-9, "{0 [0]}"},
		{"0.03125" + long, Relative(0), 1e-9, "{0 [0]}"},
		{"0.3120E+01 0.3125E+01" + long, Relative(0), 1e-9, "result 2"},
		{"3.125 7.125" + long, Relative(0), 1e-9, "result 1"},
		{"0.001234 1000.000000", Relative(0), 1e-6, "result 1"},
		{"0.001234 1000.000000", Normwise(0), 1e-6, "e-09 []}"},
		{"3.14159", Decimal(0), ForDigits(5), "{1e-05 []}"},
		{"3.14159", Decimal(0), ForDigits(6), "6 digits"},
	} {
		results, _ := Read([]byte(c.output))
		if got := fmt.Sprint(c.metric.Resolve(results, c.tolerance)); !strings.Contains(got, c.want) || strings.Contains(c.want, "}") != strings.HasSuffix(got, "<nil>") {
			t.Errorf("%q at %g gives %s, want %s", c.output, c.tolerance, got, c.want)
		}
	}
}

func TestOverflow(t *testing.T) {
	stars := strings.Repeat("*", 40) + "\n"
	for output, overflowed := range map[string]bool{
		"1.5 ******** 2.5\n": true, "mass = *******\n": true, "1.5\n********\n": true, strings.Repeat("   1.500", 5) + "\n" + stars: true,
		" *** step 3 ***\n1.5\n": false, stars + "1.5\n": false, "x**2 = 4\n": false,
	} {
		if err := CheckOverflow([]byte(output)); (err != nil) != overflowed {
			t.Errorf("%q gives %v", output, err)
		}
	}
}

func FuzzNumbers(f *testing.F) {
	f.Add([]byte("mass = 1.5D+00, 2.5-100\r\n"))
	f.Fuzz(func(t *testing.T, output []byte) {
		results, _ := Read(output)
		numbers := Values(results)
		_ = CheckOverflow(output)
		for _, metric := range []Metric{Relative(0), Normwise(0), Decimal(0)} {
			if r, err := metric.Resolve(results, 1e-6); err == nil && !(r.Blur <= 1e-6) {
				t.Errorf("%q hides %g", output, r.Blur)
			}
			if distance, _, err := metric.Compare(numbers, numbers); distance != 0 || err != nil {
				t.Errorf("%v differs from itself by %g, %v", numbers, distance, err)
			}
		}
	})
}
