/* Puts a binary file of the source tree into the program. The object's rule in local.mk must depend
 * on the file, since the compiler does not report it. */
#pragma once

/* Defines the bytes from `name` up to `name`_end. The path starts at the top of the tree.
 * Link-time optimisation ignores -I and may move the bytes to another object, hence the whole path
 * and the global names. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the name is being declared. */
#define EMBED_FILE(name, path)                                                                     \
    __asm__(".pushsection .rodata\n.balign 64\n.globl " #name ", " #name "_end\n" #name            \
            ":\n.incbin \"" EMBED_DIR "/" path "\"\n" #name "_end:\n.popsection");                 \
    __attribute__((visibility("hidden"))) extern const unsigned char name[], name##_end[]
/* NOLINTEND(bugprone-macro-parentheses) */
