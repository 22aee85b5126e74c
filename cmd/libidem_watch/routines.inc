// The routines of ScaLAPACK 2.2 that idem does not serve, and whose bits may depend on the grid or the block size.

// The PBLAS
OF_TYPES sdcz, agemv, atrmv, gemv, trmv, trsv, symm, syr2k, trmm
OF_TYPES sd, asymv, symv, syr2
OF_TYPES cz, ahemv, hemv, her2, hemm, her2k

// Band and tridiagonal systems
OF_TYPES sdcz, dbsv, dbtrf, dbtrs, dbtrsv, dtsv, dttrf, dttrs, dttrsv, gbsv, gbtrf, gbtrs
OF_TYPES sdcz, pbsv, pbtrf, pbtrs, pbtrsv, ptsv, pttrf, pttrs, pttrsv

// Inverses, condition numbers, refinement, and unblocked factorizations
OF_TYPES sdcz, getri, potri, trtri, trti2, lauum, lauu2, gecon, pocon, trcon, latrs
OF_TYPES sdcz, gerfs, porfs, gesvx, posvx, getf2, potf2
OF_TYPES cz, lattrs

// Norms and traces
OF_TYPES sdcz, lange, lanhs, lansy, lantr, lassq, latra
OF_TYPES cz, lanhe
STUB pscsum1
STUB pdzsum1

// Orthogonal factorizations
OF_TYPES sdcz, gels, geqrf, geqr2, geqpf, gelqf, gelq2, geqlf, geql2, gerqf, gerq2, ggqrf, ggrqf, tzrzf, latrz
OF_TYPES sdcz, larf, larfb, larfg, larft, larz, larzb, larzt
OF_TYPES sd, org2l, org2r, orgl2, orglq, orgql, orgqr, orgr2, orgrq
OF_TYPES sd, orm2l, orm2r, ormbr, ormhr, orml2, ormlq, ormql, ormqr, ormr2, ormr3, ormrq, ormrz, ormtr
OF_TYPES cz, ung2l, ung2r, ungl2, unglq, ungql, ungqr, ungr2, ungrq, larfc, larzc
OF_TYPES cz, unm2l, unm2r, unmbr, unmhr, unml2, unmlq, unmql, unmqr, unmr2, unmr3, unmrq, unmrz, unmtr

// Eigenvalues and singular values
OF_TYPES sdcz, gesvd, gebrd, gebd2, labrd, gehrd, gehd2, lahrd, lahqr, latrd, stein
OF_TYPES sd, syev, syevd, syevr, syevx, sygvx, sygst, sygs2, syngst, sytrd, sytd2, syntrd, syttrd
OF_TYPES sd, stebz, stedc, laed0, gebal, hseqr, laqr0, laqr1, trord, trsen
OF_TYPES cz, heev, heevd, heevr, heevx, hegvx, hegst, hegs2, hengst, hetrd, hetd2, hentrd, hettrd, trevc
