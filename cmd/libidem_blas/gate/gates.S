// The exported symbols, and the gate that gate.h describes. packaging/link-blas.sh lists them in gates.inc.

#include "gate.h"

#define FUNCTION(name) .globl name; .type name, %function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

	.text
	.hidden gate_ask, gate_pinned, has_lapack

#if defined(__x86_64__)

// From the stub on, r11 holds the gate.
.macro ENTER gate
	lea \gate(%rip), %r11
	jmp follow_route
.endm

.macro OPEN_FRAME
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
.endm

.macro CLOSE_FRAME
	leave
	.cfi_def_cfa %rsp, 8
.endm

	.p2align 6
follow_route:
	.cfi_startproc
	mov (%r11), %r10
1:	test %r10, %r10
	jz gate_ask
	mov (%rsp), %rax
	sub ROUTE_FROM(%r10), %rax
	cmp ROUTE_SIZE(%r10), %rax
	jae 3f
	mov ROUTE_COUNT(%r10), %rax
	test %rax, %rax
	jnz 2f
	jmp *ROUTE_TARGET(%r10)
2:	lock incq (%rax)
	jmp *ROUTE_TARGET(%r10)
3:	mov ROUTE_NEXT(%r10), %r10
	jmp 1b
	.cfi_endproc

// No routine takes more than two floating-point arguments by value.
FUNCTION(gate_ask)
	OPEN_FRAME
	.irp register, rdi, rsi, rdx, rcx, r8, r9, r11, r11
	push %\register
	.endr
	sub $16, %rsp
	movq %xmm0, (%rsp)
	movq %xmm1, 8(%rsp)
	mov %r11, %rdi
	mov 8(%rbp), %rsi
	call find_target
	movq (%rsp), %xmm0
	movq 8(%rsp), %xmm1
	add $16, %rsp
	.irp register, r11, r11, r9, r8, rcx, rdx, rsi, rdi
	pop %\register
	.endr
	CLOSE_FRAME
	jmp *%rax
END(gate_ask)

FUNCTION(gate_pinned)
	OPEN_FRAME
	sub $16, %rsp
	stmxcsr -4(%rbp)
	movl $0x1f80, -8(%rbp)
	mov -4(%rbp), %eax
	and $~0x3f, %eax // the flags
	cmp -8(%rbp), %eax
	je 1f
	ldmxcsr -8(%rbp)
1:	mov GATE_WORDS(%r11), %rax
	sub $6, %rax // those in registers
	jle 3f
	test $1, %al
	jz 2f
	push %rax // for alignment
2:	push 8(%rbp, %rax, 8)
	dec %rax
	jnz 2b
3:	add GATE_CODE(%r11), %r11
	call *%r11
	ldmxcsr -4(%rbp)
	CLOSE_FRAME
	ret
END(gate_pinned)

#elif defined(__aarch64__)

// From the stub on, x9 holds the gate.
.macro ENTER gate
	adrp x9, \gate
	add x9, x9, :lo12:\gate
	b follow_route
.endm

.macro OPEN_FRAME size
	stp x29, x30, [sp, -\size]!
	mov x29, sp
	.cfi_def_cfa x29, \size
	.cfi_offset x29, -\size
	.cfi_offset x30, 8 - \size
.endm

.macro CLOSE_FRAME size
	mov sp, x29
	ldp x29, x30, [sp], \size
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
.endm

	.p2align 6
follow_route:
	.cfi_startproc
	ldr x10, [x9]
1:	cbz x10, gate_ask
	ldp x11, x12, [x10, ROUTE_FROM]
	sub x11, x30, x11
	cmp x11, x12
	b.hs 4f
	ldp x16, x11, [x10, ROUTE_TARGET]
	cbz x11, 3f
2:	ldxr x12, [x11]
	add x12, x12, 1
	stxr w13, x12, [x11]
	cbnz w13, 2b
3:	br x16
4:	ldr x10, [x10, ROUTE_NEXT]
	b 1b
	.cfi_endproc

// No routine takes more than two floating-point arguments by value.
FUNCTION(gate_ask)
	OPEN_FRAME 112
	stp x0, x1, [sp, 16]
	stp x2, x3, [sp, 32]
	stp x4, x5, [sp, 48]
	stp x6, x7, [sp, 64]
	stp d0, d1, [sp, 80]
	str x9, [sp, 96]
	mov x0, x9
	mov x1, x30
	bl find_target
	mov x16, x0
	ldp x0, x1, [sp, 16]
	ldp x2, x3, [sp, 32]
	ldp x4, x5, [sp, 48]
	ldp x6, x7, [sp, 64]
	ldp d0, d1, [sp, 80]
	ldr x9, [sp, 96]
	CLOSE_FRAME 112
	br x16
END(gate_ask)

FUNCTION(gate_pinned)
	OPEN_FRAME 32
	mrs x10, fpcr
	mrs x11, fpsr
	stp x10, x11, [x29, 16]
	cbz x10, 1f
	msr fpcr, xzr
1:	ldr x10, [x9, GATE_WORDS]
	subs x10, x10, 8 // those in registers
	b.le 3f
	sub x11, sp, x10, lsl 3
	and sp, x11, -16
	add x11, x29, 32
2:	subs x10, x10, 1
	ldr x12, [x11, x10, lsl 3]
	str x12, [sp, x10, lsl 3]
	b.ne 2b
3:	ldr x10, [x9, GATE_CODE]
	add x16, x9, x10
	blr x16
	ldp x10, x11, [x29, 16]
	cbz x10, 4f
	msr fpcr, x10
4:	msr fpsr, x11
	CLOSE_FRAME 32
	ret
END(gate_pinned)

#endif

.macro GATE name, code, words
	.data
	.p2align 3
.Lgate_\name:
	.quad 0, \code - .Lgate_\name, \words
	.asciz "\name"
	.text
	.p2align 4
FUNCTION(\name)
	ENTER .Lgate_\name
END(\name)
.endm

#include "gates.inc"

	.section .rodata
	.globl has_lapack
has_lapack:
	.byte HAS_LAPACK

	.section .note.GNU-stack, "", %progbits
