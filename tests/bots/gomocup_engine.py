"""A Gomocup engine that takes the last free cell, and copies what it hears to heard.txt. Its
arguments name its habits."""

import sys

habits = sys.argv[1:]
END = "\r" if "cr" in habits else "\r\n"
taken = []


def say(*lines):
    sys.stdout.write("".join(line + END for line in lines))
    sys.stdout.flush()


def move():
    if "confused" in habits:
        say("ERROR no weights")
        sys.exit(3)
    cell = next(f"{x},{y}" for y in range(14, -1, -1) for x in range(13, -1, -2)
                if f"{x},{y}" not in taken)
    taken.append(cell)
    say("DEBUG 1,1", "MESSAGE depth 1", "MESSAGE depth 2", cell)


with open("heard.txt", "ab", buffering=0) as heard:
    for raw in sys.stdin.buffer:
        heard.write(raw)
        word, _, rest = raw.decode().strip().partition(" ")
        if word == "START":
            say("Mock 1.0", "MESSAGE loading", "ERROR only 20" if "size20" in habits else "OK")
        elif word == "INFO" and rest.startswith("rule"):
            say("ERROR what is a rule")
        elif word == "TURN":
            taken.append(rest)
            move()
        elif word in ("BEGIN", "DONE"):
            move()
        elif word[0].isdigit():
            taken.append(word.rpartition(",")[0])
        elif word == "END" and "deaf" not in habits:
            sys.exit()
while "deaf" in habits:
    pass
