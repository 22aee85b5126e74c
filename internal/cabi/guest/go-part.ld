/* Gathers the variables of a Go archive, so that start.c can reset them, and drops its constructor. */
SECTIONS {
	.data.go 0 : {
		guest_data = .;
		*(.data .noptrdata .go.module .data.rel .data.rel.local)
		guest_data_end = .;
	}
	.bss.go 0 : {
		guest_bss = .;
		*(.bss .noptrbss COMMON)
		guest_bss_end = .;
	}
	/DISCARD/ : { *(.init_array) }
}
