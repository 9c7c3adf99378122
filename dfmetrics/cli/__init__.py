"""The command `dfmetrics`. Engines are imported on use, so that help starts quickly."""
