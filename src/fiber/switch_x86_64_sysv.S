// The context switch for the x86-64 System V ABI. cpu_x86_64.hpp declares these functions.
//
// A suspended context's stack pointer points at a SwitchFrame:
//    0  MXCSR, x87 control word     8  r15    16  r14    24  r13
//   32  r12                        40  rbx    48  rbp    56  where to continue
//
// The file has no note that marks it fit for shadow stacks, so no program that links it is run with one.

.macro FUNCTION name
        .text
        .p2align 6
        .globl  \name
        .type   \name, @function
\name:
        .cfi_startproc
.endm

.macro END name
        .cfi_endproc
        .size   \name, . - \name
.endm

.macro SAVE register
        pushq   \register
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset \register, 0
.endm

.macro RESTORE register
        popq    \register
        .cfi_adjust_cfa_offset -8
        .cfi_restore \register
.endm

// rdi: the context to suspend. rsi: the one to continue, in which this call returns rdi.
// Both frames have the same shape, so the unwind notes hold on either side of the switch.
FUNCTION weft_switch_context
        movq    (%rsp), %r8
        SAVE    %rbp
        SAVE    %rbx
        SAVE    %r12
        SAVE    %r13
        SAVE    %r14
        SAVE    %r15
        subq    $8, %rsp
        .cfi_adjust_cfa_offset 8
        stmxcsr (%rsp)
        fnstcw  4(%rsp)
        movl    (%rsp), %ecx
        movzwl  4(%rsp), %edx

        movq    %rsp, (%rdi)
        movq    (%rsi), %rsp

        // The modes seldom differ, and comparing is cheaper than loading. The low six bits of MXCSR are
        // status flags, which no call preserves.
        xorl    (%rsp), %ecx
        andl    $~0x3f, %ecx
        xorw    4(%rsp), %dx
        orl     %edx, %ecx
        .cfi_remember_state
        jnz     2f
1:      addq    $8, %rsp
        .cfi_adjust_cfa_offset -8
        RESTORE %r15
        RESTORE %r14
        RESTORE %r13
        RESTORE %r12
        RESTORE %rbx
        RESTORE %rbp
        movq    %rdi, %rax

        // The processor predicts that a ret goes back to our caller. That is right when both contexts
        // suspended at the same place, as parked jobs do; otherwise a jump is predicted better.
        cmpq    (%rsp), %r8
        jne     3f
        ret
3:      popq    %r8
        .cfi_adjust_cfa_offset -8
        .cfi_register %rip, %r8
        jmp     *%r8

        .cfi_restore_state
2:      ldmxcsr (%rsp)
        fldcw   4(%rsp)
        jmp     1b
END weft_switch_context

// Where the first switch to a context continues, with its ContextMain in rbx and that function's arguments
// still in rdi and rsi. When it returns, the context that it names is continued and nothing is saved.
FUNCTION weft_context_base
        .cfi_undefined %rip             // backtraces and exceptions end here
        nop                             // an unwinder looks one byte before the address that it returns to
        .globl  weft_context_start
weft_context_start:
        movq    %rsi, %r12
        call    *%rbx
        movq    $0, (%r12)
        movq    (%rax), %rsp
        movq    %r12, %rdi
        movq    %rax, %rsi
        movq    %r12, %rax
        ldmxcsr (%rsp)
        fldcw   4(%rsp)
        addq    $8, %rsp
        popq    %r15
        popq    %r14
        popq    %r13
        popq    %r12
        popq    %rbx
        popq    %rbp
        popq    %r8
        jmp     *%r8
END weft_context_base

// Calls rsi(rdi) with rdx as the stack. It is a plain call: backtraces lead through it to the old stack.
FUNCTION weft_call_on_stack
        SAVE    %rbp
        movq    %rsp, %rbp
        .cfi_def_cfa_register %rbp
        movq    %rdx, %rsp
        call    *%rsi
        movq    %rbp, %rsp
        .cfi_def_cfa_register %rsp
        RESTORE %rbp
        ret
END weft_call_on_stack

        .section .note.GNU-stack, "", @progbits
