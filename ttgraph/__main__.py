"""`python -m ttgraph`."""

from ttgraph.cli import main

if __name__ == "__main__":
    main()
