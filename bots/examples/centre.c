/* Plays the middle one of the legal moves, in any game. Try it:
 *
 *     cc -o centre centre.c && noughts-bot --game connect4 --strategy exec:./centre
 */
#include <stdio.h>
#include <string.h>

#define MAX_MOVES 225

int main(void)
{
    char line[2048];
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, " legal=");
        if (strncmp(line, "turn ", strlen("turn ")) != 0 || !legal)
            continue;
        legal += strlen(" legal=");
        legal[strcspn(legal, " \n")] = '\0';

        const char *moves[MAX_MOVES] = {legal};
        int count = 0;
        for (char *move = strtok(legal, ","); move && count < MAX_MOVES; move = strtok(NULL, ","))
            moves[count++] = move;

        puts(moves[count / 2]);
        fflush(stdout); /* Or the move stays in a buffer, and the bot loses on time. */
    }
    return 0;
}
