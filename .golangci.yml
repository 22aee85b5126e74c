version: "2"

run:
  build-tags: [compilers]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # The floors of docs/architecture.md. A folder imports itself and lower floors, but no neighbor on its own floor.
    # Each rule names its own packages, and then the lower ones by those names. Only tests import internal/testkit.
    depguard:
      rules:
        01-base:
          <<: &floor
            list-mode: lax
            deny: [{pkg: github.com/idem/idem, desc: imports point down the floors}]
          files: ["${config-path}/internal/base/**", "!$test"]
          allow: [&base github.com/idem/idem/internal/base]
        02-kernel:
          <<: *floor
          files: ["${config-path}/internal/kernel/**", "!$test"]
          allow: [&kernel github.com/idem/idem/internal/kernel,
            *base]
        03-accum:
          <<: *floor
          files: ["${config-path}/accum/**", "!$test"]
          allow: [&accum github.com/idem/idem/accum,
            *base, *kernel]
        04-arith:
          <<: *floor
          files: ["${config-path}/internal/arith/**", "!$test"]
          allow: [&arith github.com/idem/idem/internal/arith,
            *base, *kernel, *accum]
        04-comm:
          <<: *floor
          files: ["${config-path}/comm/**", "${config-path}/internal/collective/**", "!$test", "!**/testdata/**"]
          allow: [&comm github.com/idem/idem/comm, &collective github.com/idem/idem/internal/collective,
            *base, *kernel, *accum]
        05-engine:
          <<: *floor
          files: ["${config-path}/internal/engine/**", "!$test"]
          allow: [&engine github.com/idem/idem/internal/engine,
            *base, *kernel, *accum, *arith, *comm, *collective]
        06-dist:
          <<: *floor
          files: ["${config-path}/internal/dist/**", "!$test"]
          allow: [&dist github.com/idem/idem/internal/dist,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine]
        07-linalg:
          <<: *floor
          files: ["${config-path}/internal/linalg/**", "!$test"]
          allow: [&linalg github.com/idem/idem/internal/linalg,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist]
        08-blas:
          <<: *floor
          files: ["${config-path}/internal/blas/**", "!$test"]
          allow: [&blas github.com/idem/idem/internal/blas,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg]
        08-data:
          <<: *floor
          files: ["${config-path}/internal/data/**", "!$test"]
          allow: [&data github.com/idem/idem/internal/data,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg]
        09-setup:
          <<: *floor
          files: ["${config-path}/internal/setup/**", "!$test"]
          allow: [&setup github.com/idem/idem/internal/setup,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data]
        09-report:
          <<: *floor
          files: ["${config-path}/internal/report/**", "!$test"]
          allow: [&report github.com/idem/idem/internal/report,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data]
        10-solvers:
          <<: *floor
          files: ["${config-path}/solvers/**", "!$test"]
          allow: [&solvers github.com/idem/idem/solvers,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data, *setup, *report]
        10-job:
          <<: *floor
          files: ["${config-path}/internal/job/**", "!$test"]
          allow: [&job github.com/idem/idem/internal/job,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data, *setup, *report]
        10-cabi:
          <<: *floor
          files: ["${config-path}/internal/cabi/**", "!$test"]
          allow: [&cabi github.com/idem/idem/internal/cabi,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data, *setup, *report]
        11-tune:
          <<: *floor
          files: ["${config-path}/tune/**", "${config-path}/internal/tune/**", "!$test"]
          allow: [&tune github.com/idem/idem/tune, &in-tune github.com/idem/idem/internal/tune,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data, *setup, *report, *solvers, *job, *cabi]
        12-bench:
          <<: *floor
          files: ["${config-path}/bench/**", "${config-path}/internal/bench/**", "!$test"]
          allow: [&bench github.com/idem/idem/bench, &in-bench github.com/idem/idem/internal/bench,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data, *setup, *report, *solvers, *job, *cabi, *tune, *in-tune]
        13-commands:
          <<: *floor
          files: ["${config-path}/cmd/**", "${config-path}/internal/cli/**", "!$test"]
          allow: [&cmd github.com/idem/idem/cmd, &cli github.com/idem/idem/internal/cli,
            *base, *kernel, *accum, *arith, *comm, *collective, *engine, *dist, *linalg, *blas, *data, *setup, *report, *solvers, *job, *cabi, *tune, *in-tune, *bench, *in-bench]
        examples:
          <<: *floor
          files: ["${config-path}/examples/**"]
          allow: [*accum, *comm, *solvers, *tune]
    errorlint:
      asserts: false # comparing with io.EOF, or unwrapping exactly one layer, is deliberate
      comparison: false
    gocritic:
      disabled-checks:
        - dupSubExpr # x != x and x - x test for NaN and infinity
    nolintlint:
      require-explanation: true
      require-specific: true
    unconvert:
      fast-math: false # float64(x*y) forbids fusing, so it must stay
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
