import sys

for line in open(sys.argv[1]):
    while line.startswith("loop"):
        pass
