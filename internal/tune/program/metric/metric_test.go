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
		if got, err := c.metric.Compare(c.got, c.want); err != nil || !(math.Abs(got-c.distance) <= 1e-14*c.distance) {
			t.Errorf("%s: got %g, %v; want %g", c.name, got, err, c.distance)
		}
	}
	if _, err := Relative(0).Compare([]float64{1}, []float64{1, 2}); err == nil {
		t.Error("a missing result passed")
	}
}

func TestDigits(t *testing.T) {
	distance := Decimal(0)([]float64{3.1416}, []float64{math.Pi})
	if distance > ForDigits(5) || distance <= ForDigits(6) || math.Floor(Digits(distance)) != 5 {
		t.Errorf("3.1416 has %g digits of π", Digits(distance))
	}
}

func TestNumbers(t *testing.T) {
	for output, want := range map[string]string{
		"\uFEFF1.5D+00\r\n\r\n mass = -2.5-100, x(3): [4 5e1]; e2 --- 1.2.3\n": "[1.5 -2.5e-100 3 4 50]",
		"1 2 -nan 4":         "result 3 is NaN",
		"Infinity":           "result 1 is +Inf",
		"1 1.5E+00-2.5E+00":  "result 2",
		"1.0e+999 is a lot.": "overflows",
	} {
		if numbers, err := Numbers([]byte(output)); !strings.Contains(fmt.Sprint(numbers, err), want) {
			t.Errorf("%q gives %v, %v; want %s", output, numbers, err, want)
		}
	}
}

func FuzzNumbers(f *testing.F) {
	f.Add([]byte("mass = 1.5D+00, 2.5-100\r\n"))
	f.Fuzz(func(t *testing.T, output []byte) {
		numbers, _ := Numbers(output)
		for _, metric := range []Metric{Relative(0), Normwise(0), Decimal(0)} {
			if distance, err := metric.Compare(numbers, numbers); distance != 0 || err != nil {
				t.Errorf("%v differs from itself by %g, %v", numbers, distance, err)
			}
		}
	})
}
