/* Sets of the nine places of a three-by-three grid, as bits. One octal digit is a row. */
#pragma once

#define NINE 9
#define ALL_NINE 0777

/* The entries of a table that holds F(set) for every set, which the compiler works out. */
#define EACH_OF_8(F, n) F(n##0), F(n##1), F(n##2), F(n##3), F(n##4), F(n##5), F(n##6), F(n##7)
#define EACH_OF_64(F, n)                                                                           \
    EACH_OF_8(F, n##0), EACH_OF_8(F, n##1), EACH_OF_8(F, n##2), EACH_OF_8(F, n##3),                \
        EACH_OF_8(F, n##4), EACH_OF_8(F, n##5), EACH_OF_8(F, n##6), EACH_OF_8(F, n##7)
#define EACH_SET(F)                                                                                \
    EACH_OF_64(F, 00), EACH_OF_64(F, 01), EACH_OF_64(F, 02), EACH_OF_64(F, 03), EACH_OF_64(F, 04), \
        EACH_OF_64(F, 05), EACH_OF_64(F, 06), EACH_OF_64(F, 07)

/* The union of F(set, line) over the eight lines. */
#define OVER_LINES(F, set)                                                                         \
    (F(set, 0007) | F(set, 0070) | F(set, 0700) | F(set, 0111) | F(set, 0222) | F(set, 0444) |     \
     F(set, 0421) | F(set, 0124))
