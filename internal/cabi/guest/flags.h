// These give the address of Fortran's letter for a flag of CBLAS.

#ifndef GUEST_FLAGS_H
#define GUEST_FLAGS_H

#define LETTER(flag, first, letters) ((unsigned)(flag) - (first) < sizeof letters - 1 ? &letters[(flag) - (first)] : "?")
#define TRANSPOSE(flag) LETTER(flag, 111, "NTC")
#define UPLO(flag) LETTER(flag, 121, "UL")
#define DIAG(flag) LETTER(flag, 131, "NU")
#define SIDE(flag) LETTER(flag, 141, "LR")

#endif
