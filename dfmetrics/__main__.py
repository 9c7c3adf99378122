"""`python -m dfmetrics`."""

from dfmetrics.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
