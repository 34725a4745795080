/* As unkind as a real CodinGame bot: it never flushes, chatters, and outlives its input. It plays
 * the last legal move, and writes what it read to standard error. */
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    int row = 0;
    int column = 0;
    int count = 0;
    while (scanf("%d %d %d", &row, &column, &count) == 3) {
        fprintf(stderr, "heard %d %d of %d\n", row, column, count);
        while (count-- > 0 && scanf("%d %d", &row, &column) == 2)
            continue;
        fprintf(stderr, "played %d %d\n", row, column);
        printf("%d %d take that\n", row, column);
    }
    for (;;)
        pause();
}
