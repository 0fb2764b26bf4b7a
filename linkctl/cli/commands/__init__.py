"""One thin module per command. Each exposes `app`, a `typer.Typer`, and imports nothing heavy at its top."""
