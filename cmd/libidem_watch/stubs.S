// A stub for each routine calls note_call, and jumps to its result with the arguments untouched. All are addresses or lengths.

#if defined(__x86_64__)

.macro ENTER watched
	lea \watched(%rip), %r11
	jmp pass_on
.endm

	.text
pass_on:
	.irp register, rdi, rsi, rdx, rcx, r8, r9, rax
	push %\register
	.endr
	mov %r11, %rdi
	mov 56(%rsp), %rsi
	call note_call
	mov %rax, %r11
	.irp register, rax, r9, r8, rcx, rdx, rsi, rdi
	pop %\register
	.endr
	jmp *%r11

#elif defined(__aarch64__)

.macro ENTER watched
	adrp x9, \watched
	add x9, x9, :lo12:\watched
	b pass_on
.endm

	.text
pass_on:
	stp x29, x30, [sp, -80]!
	stp x0, x1, [sp, 16]
	stp x2, x3, [sp, 32]
	stp x4, x5, [sp, 48]
	stp x6, x7, [sp, 64]
	mov x0, x9
	mov x1, x30
	bl note_call
	mov x16, x0
	ldp x0, x1, [sp, 16]
	ldp x2, x3, [sp, 32]
	ldp x4, x5, [sp, 48]
	ldp x6, x7, [sp, 64]
	ldp x29, x30, [sp], 80
	br x16

#endif

.macro STUB name
	.data
	.p2align 3
.Lwatched_\name:
	.zero 32
	.asciz "\name\()_"
	.text
	.globl \name\()_
	.type \name\()_, %function
\name\()_:
	ENTER .Lwatched_\name
	.size \name\()_, . - \name\()_
.endm

.macro OF_TYPES letters, routines:vararg
	.irpc letter, \letters
	.irp routine, \routines
	STUB p\letter\routine
	.endr
	.endr
.endm

#include "routines.inc"

	.section .note.GNU-stack, "", %progbits
