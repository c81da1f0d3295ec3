// uint64_t call_with_registers_set(uint64_t seed, void (*function)(void*), void* argument)
// Fills every callee-saved register from the seed, calls the function, and returns 0 if none has changed.

        .text
        .globl  call_with_registers_set
        .type   call_with_registers_set, @function
call_with_registers_set:
        .irp    register, rbx, rbp, r12, r13, r14, r15
        pushq   %\register
        incq    %rdi
        movq    %rdi, %\register
        .endr
        pushq   %rdi
        movq    %rdx, %rdi
        call    *%rsi
        popq    %rdi
        xorl    %eax, %eax
        .irp    register, r15, r14, r13, r12, rbp, rbx
        xorq    %rdi, %\register
        orq     %\register, %rax
        decq    %rdi
        popq    %\register
        .endr
        ret
        .size   call_with_registers_set, . - call_with_registers_set

        .section .note.GNU-stack, "", @progbits
