# make            builds bin/idem, with MPI where mpicc is found
#                   MPICC=path chooses the wrapper; MPI=0 turns MPI off, and MPI=1 insists on it
#                   NVML=1 adds the energy meter of NVIDIA's GPUs, and needs a C compiler
#                   CUDA=1 adds the GPU back end, and NVML where there is a C compiler
# make lib        builds the C libraries in lib/, with their headers and Fortran modules in lib/include
#                   FC=path chooses the Fortran compiler; the pinned LAPACK needs gfortran, and takes minutes once
#                   LAPACK_TARBALL=path names its source; LAPACK=0 leaves it out, and LAPACK=1 insists on it
# make test       tests the command, the solvers, the kernels and the recorded digests; it needs no MPI
# make test-all   runs the tests of every package, which need none either
# make lint       runs golangci-lint and shellcheck
# make generate   rewrites the generated code
# make bench      times idem beside OpenBLAS and libxsmm, and beside ScaLAPACK on 2 ranks
#                   PEER=lib SCALAPACK=lib MPIRUN=command BENCHFLAGS='--size 512'
# make bench-lib  times the C libraries beside OpenBLAS; PEER=lib BENCHFLAGS='dgemm_ 512'
# make gpu-check  checks the bits of a GPU, and times it beside cuBLAS; CONFORMANCE=path/to/check.py adds that check
# make tune       tunes idem for this node, in about 3 minutes
#                   TUNEFLAGS='--budget 60s --profile FILE'
# make install    installs under $(DESTDIR)$(PREFIX), with pkg-config, CMake and Lmod files
#                   WITH_LIB=0 leaves out the C libraries, as is the default without Linux and a C compiler
# make dist       packs the sources, and an installed tree, into two tarballs in dist/
# make clean      removes what the other targets made in this checkout

GO            ?= go
GOLANGCI_LINT ?= golangci-lint
SHELLCHECK    ?= shellcheck
MPICC         ?= mpicc
NM            ?= nm
OBJCOPY       ?= objcopy
OBJDUMP       ?= objdump
PREFIX        ?= /usr/local
MODULEDIR     ?= $(PREFIX)/share/modulefiles

# A wrapper counts only if the C compiler behind it runs. One that the user names must.
ifeq ($(origin MPICC),file)
MPI ?= $(shell $(MPICC) --version >/dev/null 2>&1 && echo 1 || echo 0)
else
MPI ?= 1
endif

ifeq ($(MPI),0)
GO_ENV := CGO_ENABLED=0
else
GO_ENV := CGO_ENABLED=1 CC='$(MPICC)'
TAGS   := mpi
endif

ifeq ($(CUDA),1)
TAGS += cuda
NVML ?= $(shell $(CC) --version >/dev/null 2>&1 && echo 1)
endif

ifeq ($(NVML),1)
GO_ENV += CGO_ENABLED=1 CGO_CFLAGS='-O2 -g -Wno-deprecated-declarations'
TAGS   += nvml
endif

ifeq ($(origin FC),default)
FC := gfortran
endif

VERSION   := $(shell sed -n 's/^const release = "\(.*\)"/\1/p' internal/data/record/program.go)
SOVERSION := 0
LIBRARIES := lib/libidem.so lib/libidem.a lib/libidem_blas.so lib/libidem_scalapack.so lib/libidem_watch.so lib/include
WITH_LIB  ?= $(shell [ "$$(uname)" = Linux ] && $(CC) --version >/dev/null 2>&1 && echo 1 || echo 0)

OPENBLAS_VERSION := 0.3.34
OPENBLAS_DIR     := build/openblas-$(OPENBLAS_VERSION)
OPENBLAS         := $(OPENBLAS_DIR)/lib/libopenblas.$(if $(filter Darwin,$(shell uname)),dylib,so)
PEER             ?= $(OPENBLAS)
LOOPS            := build/batchloops.so

SCRIPTS = $(shell grep -rlE '^.!.*[/ ](ba)?sh$$' $(wildcard .ci bench jobs packaging))

# The packages that the tags mpi and cuda change.
TAGGED = $(sort $(dir $(shell grep -rlE --include='*.go' '^//go:build .*(mpi|cuda)' ./cmd ./comm ./examples ./internal ./solvers)))

# With fewer collections the compiler takes about 30% less time, and at most 700 MB. A debugger's tables would add to it.
GO_FLAGS := -toolexec='env GOGC=800' -gcflags=all=-dwarf=false -ldflags=-w
GO_BUILD  = $(GO) build $(GO_FLAGS)

# Go knows best what is out of date.
.PHONY: all bin/idem lib $(LIBRARIES) build/libidem/whole.o build/libidem_blas/whole.o build/libidem_scalapack/whole.o test test-all lint generate bench bench-lib gpu-check tune install dist clean

all: bin/idem

bin/idem:
	$(GO_ENV) $(GO_BUILD) -tags '$(TAGS)' -o $@ ./cmd/idem

lib: $(LIBRARIES)

# A library is its Go part, the C functions in its folder symbols/, and the C that runs Go as a guest.
GUEST     := internal/cabi/guest
TALLY     := internal/cabi/tally
LIB_FLAGS := -O3 -std=gnu11 -fPIC -pthread -ffp-contract=off -fno-math-errno -Wall -Wno-psabi -I$(GUEST) -I$(TALLY)

# $(call library-object,NAME,COMPILER,TAGS) builds all of cmd/NAME into build/NAME/whole.o.
define library-object
	GO='$(GO)' CC='$(2)' LD='$(LD)' OBJCOPY='$(OBJCOPY)' packaging/go-part.sh cmd/$(1) build/$(1) '$(3)'
	$(CC) $(LIB_FLAGS) -Icmd/$(1) -Ibuild/$(1) -r -nostdlib -o $@ cmd/$(1)/symbols/*.c $(GUEST)/*.c build/$(1)/go.o
endef

# $(call shared-library,NAME,COMPILER,INPUTS) links lib/NAME.so, with the symbols in cmd/NAME/exports.map.
# Go's threads outlive a dlclose.
define shared-library
	$(2) -shared -pthread -o build/$(1)/$(1).so $(3) -ldl \
		-Wl,-soname,$(1).so.$(SOVERSION),--version-script=cmd/$(1)/exports.map,-z,nodelete,-z,now,-z,defs,-z,noexecstack
	install -D build/$(1)/$(1).so $@.$(SOVERSION)
	ln -sf $(1).so.$(SOVERSION) $@
endef

# NVML stays out: its binding cannot load under LD_BIND_NOW.
LIBIDEM_TAGS = $(filter mpi,$(TAGS))
LIBIDEM_CC   = $(if $(LIBIDEM_TAGS),$(MPICC),$(CC))

build/libidem/whole.o:
	$(call library-object,libidem,$(LIBIDEM_CC),$(LIBIDEM_TAGS))

lib/libidem.so: build/libidem/whole.o
	$(call shared-library,libidem,$(LIBIDEM_CC),$<)

# Go's symbols are made local, so that a program may hold another Go library too.
lib/libidem.a: build/libidem/whole.o
	$(OBJCOPY) --wildcard --keep-global-symbol='idem_*' $< build/libidem/idem.o
	mkdir -p lib && rm -f $@ && $(AR) rcs $@ build/libidem/idem.o

LAPACK_ENV = LAPACK='$(LAPACK)' LAPACK_TARBALL='$(LAPACK_TARBALL)' LAPACK_CACHE='$(LAPACK_CACHE)' FC='$(FC)' OBJDUMP='$(OBJDUMP)'

build/libidem_blas/whole.o:
	$(call library-object,libidem_blas,$(CC),)

lib/libidem_blas.so: build/libidem_blas/whole.o
	$(LAPACK_ENV) CC='$(CC)' LD='$(LD)' AR='$(AR)' NM='$(NM)' OBJCOPY='$(OBJCOPY)' packaging/link-blas.sh build/libidem_blas $(LIB_FLAGS)
	$(call shared-library,libidem_blas,$(CC),build/libidem_blas/gated.o)
	rm -rf lib/idem && mkdir lib/idem
	for name in blas cblas $$([ ! -f build/libidem_blas/LAPACK ] || echo lapack); do ln -s ../$(@F).$(SOVERSION) lib/idem/lib$$name.so.3; done

build/libidem_scalapack/whole.o:
	$(call library-object,libidem_scalapack,$(CC),)

lib/libidem_scalapack.so: build/libidem_scalapack/whole.o
	$(call shared-library,libidem_scalapack,$(CC),$(LIB_FLAGS) $< $(TALLY)/tally.c)

lib/libidem_watch.so:
	mkdir -p build/libidem_watch
	$(call shared-library,libidem_watch,$(CC),$(LIB_FLAGS) -Icmd/libidem_scalapack cmd/libidem_watch/*.[cS] cmd/libidem_scalapack/find.c $(TALLY)/tally.c)

lib/include:
	install -D -m 644 -t $@ cmd/libidem/idem*.h cmd/libidem/fortran/*.f90
	@if $(FC) --version >/dev/null 2>&1; then cd $@ && $(FC) -c idem.f90 idem_batch.f90 && rm -f idem.o idem_batch.o; \
	else echo 'No Fortran compiler ($(FC)): the compiled modules are left out.'; fi

# $(call go-test,PATTERNS) leaves out the packages with no tests, which go test would compile.
go-test = IDEM_PROFILE=none $(GO) test $(GO_FLAGS) -vet=off $$($(GO) list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' $(1))

test:
	$(call go-test,./accum ./comm/local ./solvers ./tune ./internal/cli ./internal/data/... ./internal/kernel ./internal/linalg/... ./internal/testkit/digests)

test-all:
	$(call go-test,./...)

# The linter's cache matches by content but holds absolute paths, so another checkout's findings would miss their nolint comments.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/build/lint-cache$(CURDIR)
lint:
	$(GOLANGCI_LINT) run ./...
ifneq ($(MPI),0)
	$(GO_ENV) $(GOLANGCI_LINT) run --build-tags mpi,cuda $(TAGGED)
endif
	for example in examples/precision/*/go.mod; do (cd "$${example%/*}" && $(GOLANGCI_LINT) run ./...) || exit; done
	$(SHELLCHECK) --external-sources $(SCRIPTS)

generate:
	$(GO) generate ./...

bench: bin/idem $(filter $(OPENBLAS),$(PEER))
	@$(MAKE) --no-print-directory $(LOOPS) || echo 'The batch suite needs libxsmm (Debian: libxsmm-dev).' >&2
	@LOOPS='$(LOOPS)' MPI='$(MPI)' MPIRUN='$(MPIRUN)' SCALAPACK='$(SCALAPACK)' bench/compare.sh bin/idem '$(PEER)' $(BENCHFLAGS)

$(LOOPS): bench/batchloops.c
	@mkdir -p $(@D)
	$(CC) -O2 -shared -fPIC -o $@ $< -lxsmm -lxsmmnoblas -lpthread -lm -ldl

build/bench-lib: lib
	$(CC) -O2 -Wall -Ilib/include bench/libraries.c -o $@ -Llib -lidem -lidem_blas -Wl,-rpath,'$$ORIGIN/../lib' -ldl -lm

bench-lib: build/bench-lib $(filter $(OPENBLAS),$(PEER))
	@unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE; for threads in 1 2; do for arith in exact ordered; do \
		echo "$$arith, threads: $$threads"; \
		IDEM_ARITH=$$arith IDEM_NUM_THREADS=$$threads OPENBLAS_NUM_THREADS=$$threads $< '$(PEER)' $(BENCHFLAGS) || exit; \
	done; done

$(OPENBLAS):
	@command -v micromamba >/dev/null || { \
		echo 'micromamba is needed to set up OpenBLAS $(OPENBLAS_VERSION). Install it, or name a library: make bench PEER=/path/to/libopenblas.so' >&2; \
		exit 1; }
	micromamba create -y -p '$(CURDIR)/$(OPENBLAS_DIR)' -c conda-forge openblas=$(OPENBLAS_VERSION)

CONFORMANCE ?= $(wildcard ../shared/conformance/check.py)

gpu-check:
	$(MAKE) CUDA=1 bin/idem
	IDEM_PROFILE=none $(GO) test -count=1 -tags cuda -run GPU ./internal/engine/gpu ./internal/cli ./solvers/gpu
	$(if $(CONFORMANCE),bench/gpu-conformance.sh bin/idem '$(CONFORMANCE)')
	$(GO) test -tags cuda -run '^$$' -bench BesideCuBLAS -benchtime 7x ./internal/engine/gpu $(BENCHFLAGS)

tune: bin/idem
	bin/idem tune --config configs/tune.yaml $(TUNEFLAGS)

INSTALLED   = bin/idem $(if $(filter 1,$(WITH_LIB)),lib)
INSTALL_ENV = VERSION='$(VERSION)' WITH_LIB='$(WITH_LIB)' MPI='$(MPI)'

install: $(INSTALLED)
	$(INSTALL_ENV) DESTDIR='$(DESTDIR)' packaging/install.sh '$(PREFIX)' '$(MODULEDIR)'

dist: $(INSTALLED)
	$(INSTALL_ENV) $(LAPACK_ENV) GO='$(GO)' packaging/dist.sh

clean:
	rm -rf bin build dist lib
