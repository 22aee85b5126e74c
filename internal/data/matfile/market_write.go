package matfile

import (
	"fmt"
	"io"
	"math"
	"strconv"
)

func writeMarketHeader(out io.Writer, field string, rows, cols int) error {
	_, err := fmt.Fprintf(out, "%%%%MatrixMarket matrix array %s general\n%d %d\n", field, rows, cols)
	return err
}

// writeMarketMatrix writes each value as the shortest decimal that rounds back to it.
func writeMarketMatrix(out io.Writer, shape Shape, source Source) error {
	field, imaginary := "real", []float64(nil)
	if shape.Type.IsComplex() {
		field, imaginary = "complex", make([]float64, min(shape.Rows, maxRun))
	}
	if err := writeMarketHeader(out, field, shape.Rows, shape.Cols); err != nil {
		return err
	}
	var text []byte
	for run := range wholeLanes(shape.Cols, shape.Rows).runs() {
		source.Column(run.offset, shape.Type.Parts()*run.lane, run.values)
		if imaginary != nil {
			source.Column(run.offset, 2*run.lane+1, imaginary[:len(run.values)])
		}
		text = text[:0]
		for k, value := range run.values {
			text = appendNumber(text, value)
			if imaginary != nil {
				text = appendNumber(append(text, ' '), imaginary[k])
			}
			text = append(text, '\n')
		}
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// appendNumber writes no plus sign, which SciPy refuses before Inf.
func appendNumber(text []byte, value float64) []byte {
	if math.IsInf(value, 1) {
		return append(text, "Inf"...)
	}
	return strconv.AppendFloat(text, value, 'g', -1, 64)
}

func writeMarketIndices(out io.Writer, values []int) error {
	if err := writeMarketHeader(out, "integer", len(values), 1); err != nil {
		return err
	}
	for _, value := range values {
		if _, err := fmt.Fprintln(out, value); err != nil {
			return err
		}
	}
	return nil
}
