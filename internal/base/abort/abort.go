// Package abort unwinds a computation that has failed, up to the call that began it.
package abort

// failure is the panic value that carries an error from Fail to Catch.
type failure struct{ err error }

// Error shows the cause if no Catch is there to receive it.
func (f failure) Error() string { return "abort: uncaught failure: " + f.err.Error() }

// Fail unwinds the calling goroutine up to the nearest [Catch], which reports
// err. It does not tell the other ranks. err must not be nil.
func Fail(err error) {
	if err == nil {
		panic("abort: Fail(nil)")
	}
	panic(failure{err})
}

// Catch stops the unwinding that [Fail] began, and stores the error in *err.
// Other panics pass through. It must be deferred directly:
//
//	defer abort.Catch(&err)
func Catch(err *error) {
	switch value := recover().(type) {
	case nil:
	case failure:
		*err = value.err
	default:
		panic(value)
	}
}
