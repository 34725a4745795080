/* noughts analyse: a filter from lists of moves to values and best moves. It opens no Ui. */
#pragma once

/* argv[0] is the command's word. Returns the exit status. */
int analyse_main(int argc, char **argv);
